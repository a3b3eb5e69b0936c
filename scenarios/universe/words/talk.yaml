# Dialogues: speakers alternate at each " | ". They ask for nothing that a task could be mistaken for.
fillers:
  dish: [lentil soup, mushroom risotto, fish stew, plum cake, flatbread, aubergine curry, lemon tart, dumplings, bean chilli, apple crumble]
  show: [that lighthouse documentary, the new detective series, the baking final, that film about the glacier, the space programme, the period drama]
  book: [the desert memoir, that enormous family saga, the short stories, the book on octopuses, the spy novel, the history of salt]
  weather: [pouring, freezing, gorgeous, ridiculously windy, foggy, far too hot]
  plant: [fern, lemon tree, basil, orchid, tomato plant, cactus]
  getaway: [the coast, the mountains, the lakes, a tiny village, the islands, a farm]
  chore: [painting the hallway, sorting the cellar, fixing the bike, washing the windows, clearing the balcony]
  project: [Larch, Tidewater, Keystone, Halcyon, Meridian, Foxglove, Lodestar, Bramble]
  paper: [outline, schedule, cost sheet, slide deck, risk list, summary]
  stretch: [two days, a week, ten days, a fortnight]
personal:
  - "I finally made {dish} | How did it turn out? | Better than it looked | That is all that matters"
  - "Have you seen {show}? | Only half, no spoilers | My lips are sealed"
  - "It is {weather} here | Same here, I gave up on my plans | Tea and a blanket it is"
  - "Just finished {book} | Worth it? | Slow start, wonderful ending | Adding it to the pile"
  - "My {plant} is looking very sad | Too much water, I bet | Guilty"
  - "Back from {getaway} | Lucky you! Good trip? | Slept ten hours every night | I need that"
  - "Spent all day {chore} | Finished? | Let us say I made a start"
  - "I saw someone who looked exactly like you on the bus | Was I well dressed? | Unusually so"
  - "How is the knee? | Much better, thanks for asking | Glad to hear it"
  - "Thanks again for the other day | Any time, it was fun"
  - "The neighbours have taken up the trumpet | Oh no | One tune. All evening. | My condolences"
  - "Do you ever put cinnamon in {dish}? | Never. Should I? | I am still deciding"
  - "I walked past our old street today | Has it changed? | The bakery is a phone shop now | Tragic"
  - "Cannot sleep | Try {book}, it worked for me | Harsh but fair"
  - "The market had the first good peaches | I am jealous | I ate three on the way home"
  - "I got caught in the rain without a coat | Again? | I am an optimist"
  - "Thinking about {getaway} for next year | You say that every year | And one year it will be true"
  - "My phone fell in the sink | Is it alive? | You are reading the proof"
  - "We started {show} last night | And? | We went to bed at two | Told you"
  - "How was your week? | Long. Yours? | Mostly {chore} | We live wild lives"
  - "The {plant} has a new leaf! | Congratulations to you both"
  - "I dreamt we opened a bookshop | Did it do well? | We sold nothing and were very happy"
  - "That song you sent is stuck in my head | You are welcome | It was not a thank you"
  - "Ran for the first time in months | How do you feel? | Ask me when I can use stairs"
  - "Found a photo of us from years ago | How bad is the hair? | Historic"
  - "Is {dish} a breakfast food? | Anything is, if you believe | Good, because it was"
  - "The power went out for an hour | What did you do? | Read {book} by candlelight, very dramatic"
  - "Hope today goes well | Thanks, a bit nervous | You will be great | It went fine in the end!"
  - "There is a fox living behind the bins | Have you named it? | Of course I have"
  - "I have given up coffee | Since when? | Since about an hour ago | Stay strong"
work:
  - "The {project} {paper} reads much better now | Thanks, I cut a third of it | It shows"
  - "Is the printer upstairs working? | Define working | Never mind"
  - "{project} has slipped by {stretch} | Supplier again? | Who else"
  - "Good session this morning | Yes, shorter than I feared"
  - "I left comments on the {project} {paper} | Seen them, all fair | Only the second one really matters"
  - "Working from home, it is {weather} | Wise. The office is half empty"
  - "The client liked the {project} {paper} | What a relief | They even said thank you"
  - "Who left {dish} in the kitchen? | No idea, but it is gone now"
  - "The shared drive is slow today | It is being backed up | That explains it"
  - "We are {stretch} ahead on {project} | Do not say it out loud | Sorry"
  - "How was {getaway}? | Wonderful, I forgot my password | The sign of a real holiday"
  - "I found the mistake in the {project} {paper} | Where? | A row was counted twice | Well spotted"
  - "The new chairs have arrived | Any good? | My back says yes"
  - "That call could have been an email | That email could have been nothing"
  - "Nice work on {project} | It was mostly the others | Take the compliment"
  - "The lift is out again | Six floors | Think of the exercise"
  - "First pass at the {project} {paper} is done | Already? | It is rough, be kind"
  - "Fire drill in the rain, lovely | At least we got out of the meeting"
arranging:
  - "{title} at {place} on {day}, {clock}? | Yes, that suits me | It is in the calendar"
  - "How about {day} at {clock}? {title}, at {place} | Perfect, see you there"
  - "{title} is on for {day}: {place}, {clock} | Looking forward to it"
groups:
  family: [Family, Cousins and all]
  colleague: [Office chatter, Lunch crew, Second floor]
  friend: [Old flatmates, Film night, Weekend people]
  neighbour: [Our street]
  club: [Club news, Club social]
