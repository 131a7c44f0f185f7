"""Build: upload files, watch, and explore the result."""

from __future__ import annotations

import streamlit as st

from afford import AffordError
from afford.dashboard.builds import LARGEST_UPLOAD, Build
from afford.dashboard.uploads import safe_name
from afford.dashboard.visit import Visit

_ENCODINGS = {"UTF-8": "utf-8", "Windows, Western (cp1252)": "cp1252", "Mac Roman": "macintosh", "UTF-16": "utf-16le"}
_STAGES = {
    "labelling": "Finding who does what to whom",
    "storing": "Counting",
    "weighting": "Weighing the roles",
    "indexing": "Making the graph",
}


def draw(visit: Visit) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _ask_for_files(visit)
    with right:
        busy = any(build.busy for build in visit.library.builds.of(visit.visitor))
        st.fragment(_list_builds, run_every=0.5 if busy else None)(visit, busy)


def _ask_for_files(visit: Visit) -> None:
    # A new key empties the form, and lets go of the files.
    with st.form(f"upload-{st.session_state.get('uploads', 0)}", border=False):
        files = st.file_uploader(
            f"English in text, Markdown, HTML, PDF, CSV or JSON Lines files, {LARGEST_UPLOAD >> 20} MB in all",
            accept_multiple_files=True,
        )
        name = st.text_input("Name", max_chars=60, placeholder="after the first file", autocomplete="off")
        with st.expander("More options"):
            encoding = st.selectbox("Encoding", list(_ENCODINGS))
            column = st.text_input("Text column", max_chars=200, placeholder="of a table, if it is not called “text”")
        pressed = st.form_submit_button("Build", type="primary")
    if pressed and not files:
        visit.notice("Choose one or more files first")
    elif pressed:
        options = {"encoding": _ENCODINGS[encoding]} | ({"text_field": column.strip()} if column.strip() else {})
        try:
            visit.library.builds.start(visit.visitor, name.strip() or safe_name(files[0].name)[:60], files, options)
        except AffordError as error:
            visit.notice("That cannot be built", str(error))
        else:
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            st.rerun()


def _list_builds(visit: Visit, was_busy: bool) -> None:
    builds = visit.library.builds.of(visit.visitor)
    if was_busy and not any(build.busy for build in builds):
        st.rerun()  # to stop polling, and to offer the new knowledge base in the header
    if not builds:
        visit.show("build_help")
    for build in builds:
        with st.container(border=True, key=f"build-{build.key}"):
            visit.show("build", f"build-{build.key}", build=build, stages=_STAGES)
            _offer_actions(visit, build)


def _offer_actions(visit: Visit, build: Build) -> None:
    with st.container(horizontal=True):
        if build.state == "interrupted" and st.button("Resume", f"resume-{build.key}", type="primary"):
            try:
                visit.library.builds.resume(build)
                st.rerun()
            except AffordError as error:
                visit.notice("It cannot be resumed yet", str(error))
        with st.popover("Cancel" if build.busy else "Delete", type="tertiary", key=f"ask-{build.key}"):
            if st.button("Delete it and its text for good", f"delete-{build.key}"):
                visit.library.builds.delete(build)
                if visit.key == build.key:
                    del st.query_params["kb"]
                st.rerun()
