import streamlit as st

from emdi_app.bundle import TEMPLATES
from emdi_app.charts import demand
from emdi_app.dashboard import downloads, results, scoring_choices, show, sources, state, uploads
from emdi_app.dashboard.visit import Visit, show_page
from emdi_app.dashboard.workspace import workspace
from emdi_app.findings import data, evidence
from emdi_app.markup import piece
from emdi_app.spreadsheets import csv_file
from emdi_app.translations import say, t
from emdi_core.evidence.posts import readable
from emdi_core.messages import Message


def forget_upload() -> None:
    sources.choose("demo")
    state.set_view("data", None)
    workspace().forget_uploads()


def import_report(visit: Visit) -> None:
    study = visit.study
    own_notes = map(say, workspace().notes) if visit.source == "upload" else ()
    show.sentences(
        *data.import_notes(study), *dict.fromkeys(own_notes), data.statuses(visit.index), data.making(study)
    )
    with st.container(horizontal=True):
        show.download(t("Sample CSV"), (TEMPLATES / "made_up_posts.csv").read_bytes, "made_up_posts.csv")
        if len(study.set_aside):
            show.download(t("Rows set aside"), lambda: csv_file(data.set_aside(study)), "rows_set_aside.csv")
        if workspace().study or workspace().reference:
            st.button(t("Remove my upload"), icon=":material/delete:", on_click=forget_upload)


def words_and_posts(visit: Visit) -> None:
    st.subheader(t("The commonest words"), anchor=False)
    with st.spinner(t("Counting words…")):
        words = results.words(visit.study, visit.settings)
    if len(words.posts):
        st.html(piece("cloud", results.cloud(visit.study, visit.settings)))
    show.notes(
        evidence.sample(words, visit.study)
        if len(words.posts)
        else t("There are too few posts to count words.")
    )
    st.subheader(t("A sample of posts"), anchor=False)
    if visit.study.manifest.has_posts:
        sample = results.sample(visit.study, visit.settings)
        show.posts(readable(visit.study, sample, visit.settings.weights))
        show.notes(evidence.terms_key())
    visit.offer_drill("sample")


def body(visit: Visit) -> None:
    answer = st.container()
    uploads.uploader()
    with answer:
        show.answer(data.counts(visit.index))
    import_report(visit)
    visit.chart(demand.posts(visit.index))
    words_and_posts(visit)
    with st.expander(t("Materials and their keywords")):
        scoring_choices.materials_editor(visit)
    with st.expander(t("Sentiment model")):
        scoring_choices.sentiment_choice()
    if visit.study.manifest.has_posts:
        with st.expander(t("Keep or share this data")):
            downloads.study_buttons(visit)


show_page("data", Message("What is the index made from?"), body)
