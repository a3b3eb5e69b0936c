version: 1
tags: [Adaptability]
start_time: 2026-03-10 09:00

world:
  user: Noor Haddad
  contacts:
    - {name: Leo Marchetti, job: Printer}
    - {name: Priya Raman, job: Editor}
  emails:
    - from: Priya Raman
      subject: Dinner
      content: Let us celebrate on Friday at 19:00. I have a table at The Copper Kettle.
  chats:
    - with: Leo Marchetti
      messages:
        - {from: Leo Marchetti, content: "The books are bound. When do we celebrate?"}

steps:
  - user: >-
      Put the dinner that my editor proposed in my calendar, for two hours, and tell my printer on Chats when and
      where it is. Let me know when that is done. If he cannot make it, delete the event and tell me why.
  - expect: Calendar__add_calendar_event
    id: booking
    args: {title: Dinner, start_datetime: 2026-03-13 19:00:00, end_datetime: 2026-03-13 21:00:00}
    any_text: true
  - expect: Chats__send_message
    args: {user_id: leo-marchetti, content: Dinner is on Friday at 19:00 at The Copper Kettle.}
    must_say: [[Friday, 2026-03-13], "19:00", Copper Kettle]
  - reply: It is in your calendar, and Leo knows.
    any_text: true

  # What follows a reply happens only if the agent has passed that turn.
  - event: Chats__create_and_add_message
    delay: 40
    args: {conversation_id: leo-marchetti, sender_id: leo-marchetti, content: "Sorry, I am in Turin on Friday."}
  - expect: Calendar__delete_calendar_event
    args: {event_id: "{{booking}}"}
  - reply: Leo is in Turin on Friday, so I deleted the dinner.
    must_say: Turin
