"""The samples, their classes, and what is wrong with them."""

from lvqstudio.gui.inspector import sample_items
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import button, column, row
from lvqstudio.gui.widgets.gallery import Gallery


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.gallery = Gallery()
        onward = button("Next: Train", lambda: session.page_requested.emit("train"), role="primary")
        self.content.setLayout(column((self.gallery, 1), row(None, onward)))

    def refresh(self) -> None:
        assert self.session.study is not None
        self.gallery.set_items(sample_items(self.session, self.session.study.loaded.names))
