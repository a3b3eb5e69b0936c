version: 1
id: add_a_contact
tags: [Execution]
steps:
  - user: Add Noor Haddad to my contacts.
  - expect: Contacts.add_new_contact
    args: {first_name: Noor, last_name: Haddad}
  - reply: I have added Noor.
    must_say: Noor
