"""The one exception that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. `code` and `details` let a caller word the cause itself."""

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(code, message)  # both in `args`, so that the error survives pickling
        self.code = code
        self.details = details

    def __str__(self) -> str:
        return str(self.args[1])
