"""The controls that give columns their parts: features, the true label and the rows' names."""

from collections.abc import Callable, Collection
from functools import partial

import streamlit as st

from kmeans_ui.compute.own_data import MOST_CLASSES
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.widgets import does, tie
from kmeans_ui.texts import literal

_MOST_REASONS = 30


def with_upload(s: Settings) -> Settings:
    """The settings that the tab's file has, also while other data is shown."""
    return current_visit().tab.fit(changes.choose_data(s, "upload"))


def show_features(s: Settings) -> None:
    upload = upload_of(s)
    st.multiselect(
        s.text("data.features"),
        upload.table.number_columns,
        placeholder=s.text("data.features_placeholder"),
        select_all=False,
        wrap=True,
        **tie(f"features_{s.file}", list(s.columns.features), _use),
    )
    if (suggested := upload.suggestion.features) and suggested != s.columns.features:
        st.button(s.text("data.suggested"), type="tertiary", **does(partial(_use, names=suggested)))


def show_left_out(s: Settings) -> None:
    """Each number column that was left out by default, with its reason and a way back."""
    text, features = s.text, s.columns.features
    left_out = [
        item for item in upload_of(s).suggestion.left_out.items() if item[0] not in features
    ]
    for name, reason in left_out[:_MOST_REASONS]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            why = text(f"data.reason.{reason}")
            st.markdown(text("data.left_out", column=literal(name), reason=why))
            put_back = does(partial(_put_back, name=name))
            st.button(text("data.put_back"), f"put_back_{hash((s.file, name))}", **put_back)
    if len(left_out) > _MOST_REASONS:
        st.caption(text("data.more_left_out", count=len(left_out) - _MOST_REASONS))


def show_label_and_name(s: Settings) -> None:
    text, frame = s.text, upload_of(s).table.frame
    parts: dict[str, Callable[[Settings, str | None], Settings]]
    parts = {"label": _set_label, "row_name": _set_row_name}
    for place, (part, change) in zip(st.columns(2), parts.items(), strict=True):
        place.selectbox(
            text(f"data.{part}"),
            list(frame.columns),
            index=None,
            placeholder=text("data.none"),
            help=text(f"data.{part}_help"),
            **tie(f"{part}_{s.file}", getattr(s.columns, part), change),
        )
    if label := s.columns.label:
        count = cached((s.file, "classes", label), frame[label].nunique)
        if count > MOST_CLASSES:
            st.warning(
                text.markdown("data.many_classes", column=label, count=count, limit=MOST_CLASSES)
            )


def _use(s: Settings, names: Collection[str]) -> Settings:
    """Features keep the table's order. The label stops being one when it becomes a feature."""
    s = with_upload(s)
    features = tuple(name for name in upload_of(s).table.number_columns if name in names)
    label = None if s.columns.label in names else s.columns.label
    return changes.choose_columns(s, s.columns._replace(features=features, label=label))


def _put_back(s: Settings, name: str) -> Settings:
    return _use(s, (*with_upload(s).columns.features, name))


def _set_label(s: Settings, label: str | None) -> Settings:
    s = with_upload(s)
    features = tuple(name for name in s.columns.features if name != label)
    return changes.choose_columns(s, s.columns._replace(features=features, label=label))


def _set_row_name(s: Settings, name: str | None) -> Settings:
    s = with_upload(s)
    return changes.choose_columns(s, s.columns._replace(row_name=name))
