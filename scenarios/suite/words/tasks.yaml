# What tasks are about. The first word of a title is its key word: nothing else in a universe uses it.
outings: [Karaoke evening, Quiz night, Jazz concert, Bowling match, Origami class, Tango lesson, Comedy show, Magic show, Cheese tasting, Puppet theatre, Bingo night, Poetry slam, Salsa class, Darts match]
meetings: [Tender briefing, Hiring panel, Safety audit, Roadmap session, Pricing debate, Onboarding talk, Sponsor pitch, Licensing call, Branding critique, Inventory count, Compliance training, Mentoring hour]
codenames: [Zephyr, Basalt, Nimbus, Cobalt, Sequoia, Tundra, Marlin, Quasar, Obsidian, Vermilion]
locks: [key safe, garden shed, bike lock, garage door, storage unit, cellar padlock]
trips: [Lakeside, Canyon, Fjord, Highland, Waterfall, Seaside]
keepsakes: [accordion, telescope, typewriter, gramophone, kayak, chessboard, tapestry, harmonica]
tools: [ladder, sander, tent, projector, wheelbarrow, toolbox]
# A riddle's answer, and its clues.
riddles:
  candle: [I am tall when young and short when old, I work hardest in the dark, A draught makes me dance, I weep but I am never sad, I turn up at birthdays]
  map: [I have rivers but no water, I have towns but no people, I am easier to open than to fold, I always know where north is, Pirates are fond of me]
  piano: [I have many keys but open nothing, I have hammers but drive no nails, I have pedals but go nowhere, I dress in black and white, Removal firms dread me]
  shadow: [I follow you but never speak, I am longest in the evening, I weigh nothing at all, I hide when the clouds come, I copy your every move]
  sponge: [I am full of holes, I drink but never swallow, I give back what I take when squeezed, I live beside the sink, My ancestors came from the sea]
  towel: [I get wetter as I dry, I hang about all day, I like a trip to the beach, Boxers throw me in, I come fluffy or threadbare]
