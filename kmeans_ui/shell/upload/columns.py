"""The choice of the columns to cluster."""

from collections.abc import Collection
from functools import partial

import streamlit as st

from kmeans_core.segments import Role
from kmeans_ui.compute.own_data import choices_of, choose_columns
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.widgets import does, tie


def with_upload(s: Settings) -> Settings:
    """The settings that the tab's file has, also while other data is shown."""
    return current_visit().tab.fit(changes.choose_data(s, "upload"))


def give_role(s: Settings, role: Role, column: str) -> Settings:
    s = with_upload(s)
    return choose_columns(s, choices_of(s).with_role(column, role))


def show_features(s: Settings) -> None:
    upload, chosen = upload_of(s), choices_of(s).clustered
    st.multiselect(
        s.text("data.features"),
        upload.table.number_columns,
        placeholder=s.text("data.features_placeholder"),
        select_all=False,
        wrap=True,
        **tie(f"features_{s.file}", list(chosen), _cluster),
    )
    if (suggested := upload.defaults.clustered) and suggested != chosen:
        reset = does(partial(_cluster, names=suggested))
        st.button(s.text("data.suggested"), type="tertiary", **reset)


def _cluster(s: Settings, names: Collection[str]) -> Settings:
    """A column that is taken out goes on to describe the segments."""
    choices = choices_of(s)
    for name in set(names).symmetric_difference(choices.clustered):
        choices = choices.with_role(name, "clustered" if name in names else "describing")
    return choose_columns(s, choices)
