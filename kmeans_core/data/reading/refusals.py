"""The refusals that more than one kind of file can meet."""

from kmeans_core.errors import InputError


def empty_file() -> InputError:
    return InputError("empty_file", "The file is empty.")


def no_rows() -> InputError:
    return InputError("no_rows", "The file has column names but no rows of data.")


def not_a_table() -> InputError:
    return InputError("not_a_table", "The file has no rows and columns of numbers to read.")


def broken_file(kind: str) -> InputError:
    message = f"The {kind} file is damaged or incomplete. Save it again."
    return InputError("broken_file", message, format=kind)


def unsupported(kind: str) -> InputError:
    message = f"{kind} files cannot be read. Save the table as CSV, Excel (.xlsx) or Parquet."
    return InputError("unsupported_format", message, format=kind)
