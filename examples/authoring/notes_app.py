"""An app of one's own: are run examples/authoring/take_note.yaml --own-app examples/authoring/notes_app.py"""

from are_arena.authoring import App, FreeText, Notice, Record, ToolError, environment, equal, read, write


class Notebooks(Record):
    notes: dict[str, list[str]]


class NotesApp(App[Notebooks]):
    @read()
    def list_notes(self) -> dict[str, list[str]]:
        """Return the notes in each notebook."""
        return self.state.notes

    @write({"notebook": equal}, FreeText(("text",)))
    def add_note(self, notebook: str, text: str) -> None:
        """Add a note to a notebook.

        Args:
            notebook: The name of an existing notebook.
            text: What the note says.
        """
        if notebook not in self.state.notes:
            raise ToolError(f"there is no notebook {notebook!r}.")
        self.state.notes[notebook].append(text)

    @environment(Notice("medium", "someone shares a notebook", "{person} shared a notebook."))
    def share_notebook(self, person: str, notebook: str) -> None:
        self.state.notes.setdefault(notebook, [])
