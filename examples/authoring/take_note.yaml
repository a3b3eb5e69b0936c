# Needs --own-app examples/authoring/notes_app.py
version: 1
tags: [Execution]

apps:
  Notes:
    class: NotesApp
    state: {notes: {Home: [Water the ferns]}}

world:
  files:
    Documents/quote.txt: "Binding for 300 books: 1,250.00 EUR"

steps:
  - user: Leo is about to share a notebook with me. Once he has, note in it what the quote in my documents comes to.
  - event: Notes__share_notebook
    delay: 30
    args: {person: Leo, notebook: Print run}
  - expect: Notes__add_note
    args: {notebook: Print run, text: The binding costs 1250 euros.}
    must_say: 1250
