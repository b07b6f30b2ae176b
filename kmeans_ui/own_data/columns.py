"""The controls that give columns their parts: features, the true label and the rows' names."""

from collections.abc import Collection
from dataclasses import replace

import streamlit as st

from kmeans_ui.address import tie_widget
from kmeans_ui.own_data.holding import MOST_CLASSES, Upload, choose_columns, desk
from kmeans_ui.texts import literal, markdown, text
from kmeans_ui.work import cached

_MOST_REASONS = 30


def show_features(upload: Upload) -> None:
    features = list(desk().columns.features)
    st.multiselect(
        text("data.features"),
        upload.table.number_columns,
        placeholder=text("data.features_placeholder"),
        select_all=False,
        wrap=True,
        **tie_widget(f"features_{upload.key}", features, lambda names: _use(upload, names)),
    )
    if (suggested := upload.suggestion.features) and suggested != desk().columns.features:
        st.button(text("data.suggested"), type="tertiary", on_click=_use, args=(upload, suggested))


def show_left_out(upload: Upload) -> None:
    """Each number column that was left out by default, with its reason and a way back."""
    features = desk().columns.features
    left_out = [item for item in upload.suggestion.left_out.items() if item[0] not in features]
    for name, reason in left_out[:_MOST_REASONS]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(
                text("data.left_out", column=literal(name), reason=text(f"data.reason.{reason}"))
            )
            st.button(
                text("data.put_back"),
                key=f"put_back_{upload.key}_{upload.table.number_columns.index(name)}",
                on_click=_use,
                args=(upload, (*features, name)),
            )
    if len(left_out) > _MOST_REASONS:
        st.caption(text("data.more_left_out", count=len(left_out) - _MOST_REASONS))


def show_label_and_name(upload: Upload) -> None:
    columns, names = desk().columns, list(upload.table.frame.columns)
    parts = (("label", columns.label, _set_label), ("row_name", columns.row_name, _set_row_name))
    for place, (part, value, on_change) in zip(st.columns(2), parts, strict=True):
        place.selectbox(
            text(f"data.{part}"),
            names,
            index=None,
            placeholder=text("data.none"),
            help=text(f"data.{part}_help"),
            **tie_widget(f"{part}_{upload.key}", value, on_change),
        )
    if label := columns.label:
        count = cached(("classes", upload.key, label), upload.table.frame[label].nunique)
        if count > MOST_CLASSES:
            st.warning(markdown("data.many_classes", column=label, count=count, limit=MOST_CLASSES))


def _use(upload: Upload, names: Collection[str]) -> None:
    """Features keep the table's order. The label stops being one when it becomes a feature."""
    columns, chosen = desk().columns, set(names)
    features = tuple(name for name in upload.table.number_columns if name in chosen)
    label = None if columns.label in chosen else columns.label
    choose_columns(replace(columns, features=features, label=label))


def _set_label(label: str | None) -> None:
    columns = desk().columns
    features = tuple(name for name in columns.features if name != label)
    choose_columns(replace(columns, features=features, label=label))


def _set_row_name(name: str | None) -> None:
    choose_columns(replace(desk().columns, row_name=name))
