# Background events. They ask for nothing, and name nothing that a task is about.
messages:
  - "Just remembered our old classroom hamster. What a character"
  - "It is {weather} here, like every school trip we ever had"
  - "Made {dish} today. Still better than school dinners"
  - "No need to answer, I am only putting off {chore}"
  - "Our old headteacher has retired to {getaway}, apparently"
  - "Halfway through {book} and enjoying it"
  - "They have knocked down the old gym. End of an era"
  - "My niece has the same maths book that we had"
  - "Watched {show} and thought of you"
  - "I can still sing the whole school song, sadly"
  - "The {plant} on my desk is older than some of my colleagues"
  - "Found my old report card. Could try harder, it says"
  - "The sweet shop by the school gate is still there"
  - "Ignore me, I am on a very slow bus"
emails:
  - [forecast@skywatch.example, "Your local forecast", "It will be {weather} for most of the week. This is an automatic message."]
  - [digest@streamlet.example, "New for you", "People who watch what you watch also liked {show}."]
  - [hello@pantrypal.example, "An idea for tonight", "Short of time? Our version of {dish} takes twenty minutes."]
  - [updates@townlibrary.example, "New on our shelves", "Among this week's arrivals is {book}. No action is needed."]
  - [offers@wanderly.example, "Dreaming of {getaway}?", "Out of season, {getaway} can be yours for less than you think."]
  - [tips@greenthumb.example, "Seasonal tips", "This is a good time to repot a {plant}."]
  - [team@stepcount.example, "Your week in steps", "You walked a little more than the week before. Keep it up."]
  - [post@handyhome.example, "Jobs for a quiet weekend", "Our readers' favourite this month: {chore}."]
cottages: [Thistle, Bracken, Clover, Fennel, Gorse, Heather, Nettle, Teasel, Yarrow, Campion]
cottage_kinds: [Cottage, Barn, Cabin, Croft, Farmstead, Bungalow]
brands: [Papyra, Inkling, Foolscap]
items: [Stapler, Notebook, Ruler, Eraser, Highlighter, Envelope Set, Glue Stick, Pencil Case, Hole Punch, Clipboard]
