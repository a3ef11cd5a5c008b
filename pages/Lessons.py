import streamlit as st

from dashboard.frame import lessons, links, page

with page.frame("Lessons", "Each takes a few minutes. The address of any page is a link to what it shows."):
    listed = list(lessons.all_lessons().items())
    for first in range(0, len(listed), 3):
        for column, (name, lesson) in zip(st.columns(3, border=True), listed[first : first + 3], strict=False):
            with column:
                st.subheader(lesson.title, anchor=False)
                st.markdown(lesson.question)
                if st.button(
                    "Start",
                    key=f"lesson_{name}",
                    icon=":material/school:",
                    help=f"Its link is /{lesson.page}?lesson={name}",
                ):
                    links.follow({"lesson": name})
                    st.switch_page(page.script(lesson.page))
