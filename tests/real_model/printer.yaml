version: 1
tags: [Execution]
world:
  user: Noor Haddad
steps:
  - user: Add Leo Marchetti to my contacts. He is 41 years old. Then tell me that you have.
  - expect: Contacts__add_new_contact
    args: {first_name: Leo, last_name: Marchetti, age: 41}
  - reply: Leo is in your contacts.
    any_text: true
