# Each letter is [subject, body, reply].
invitations:
  - ["{title}, {day}", "I have put {title} in the calendar for {day} at {clock}, at {place}. {note}", "Thanks, I will be there."]
  - ["Invitation: {title}", "Can you make {day} at {clock}? We would be at {place}. {note}", "That works for me."]
work:
  - ["{project} {paper}: first thoughts", "I went through the {project} {paper} last night. The structure holds up, but the middle part repeats itself. Nothing urgent.", "Agreed about the middle. I will tighten it on the next pass."]
  - ["{project} is running late", "The supplier now needs {stretch} more. I have moved the internal dates, and the client has been told.", "Thanks for handling it. Better late than wrong."]
  - ["Notes from the {project} call", "They were pleased overall. Their one worry is upkeep, so the next {paper} should say more about that.", "Useful, thank you. Upkeep is a fair point."]
  - ["Out of office for {stretch}", "I am off to {getaway} for {stretch}. Everything on {project} is in the shared folder.", "Enjoy it, and do not check your mail."]
  - ["{project}: good news", "The {paper} was approved without a single change. I cannot remember that ever happening.", "Wonderful. Cake is in order."]
  - ["Old {project} material", "I archived last year's material to free some space. Nothing was deleted.", "Good idea. I had not opened it in months."]
personal:
  - ["Greetings from {getaway}", "We have been here for {stretch} and it is {weather}. I have read {book} and done nothing else at all.", "That sounds perfect. Tell me everything when you are back."]
  - ["That {dish}", "You asked what the secret was. There is none: just more butter and more patience than seems reasonable.", "I suspected the butter. Thank you!"]
  - ["Long time no write", "It has been far too long. Life here is mostly work and {chore}, but we are all well. How are things with you?", "So good to hear from you. Busy here too, but happy."]
  - ["You were right", "I gave {show} another chance and watched the whole thing in a weekend. I take it all back.", "I shall frame this email."]
  - ["News of the {plant}", "The {plant} you gave me has doubled in size and now has its own chair.", "It clearly prefers your place to mine."]
  - ["Thinking of you", "I came across {book} in a second-hand shop and remembered how you went on about it. It is as good as you said.", "That has made my day."]
newsletters:
  Weekly Ladle: [ladle, "The secret of {dish}", "Our cooks have tested {dish} five ways. The winner needs one pan and half an hour."]
  Slow Roads: [slowroads, "A few days in {getaway}", "Go out of season, take the train and stay for {stretch}. Our guide to {getaway} has the rest."]
  Dog-Eared: [dogeared, "We are reading {book}", "Our readers are divided over {book}. Half could not put it down, and half could not pick it up again."]
  Windowsill: [windowsill, "Caring for your {plant}", "More light, less water and no draughts: most troubles with a {plant} end there."]
# vendor: [what it sells, the typical bill]
utilities:
  Voltaria: [electricity, 70]
  Clearbrook: [water, 30]
  Fibrely: [internet, 40]
  Hearthline: [gas, 55]
documents:
  recipe: "# {dish}\n\nServes four. Allow about an hour.\n\n1. Get everything out and weigh it first.\n2. Cook gently, and taste as you go.\n3. Let it rest before serving.\n\nLast made on {day}, for {name}.\n"
  minutes: "# {title}\n\nDate: {day}\nPresent: {names}\n\n- {note}\n- The {paper} needs about {stretch} more.\n- No other business.\n"
  journal: "{day}\n\nIt was {weather}. Spent most of the day {chore}, then cooked {dish}.\nA few pages of {book} before bed.\n"
