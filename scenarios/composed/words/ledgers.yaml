# What the added records are about. No value in a list holds another.
expenses: [train tickets, printing, a client lunch, parking, postage, a hotel night]
purchases: [snacks, coffee, flowers, tickets, cleaning things, decorations]
duties: [sorting, driving, cooking, reception, gardening]
shops: [Corner Grocer, Hardware Barn, Paper Moon, Green Basket]
funds: [Heritage fund, Harbour fund, Orchard fund, Youth fund]
purposes: [a roof, a garden, a workshop, a festival, a playground, a minibus, an archive, a kitchen]
# title: [app, the circle that its members come from]
kitties:
  Office kitty: [Chats, colleague]
  Party fund: [Messages, colleague]
  Club float: [Messages, club]
  Shared costs: [Chats, friend]
# Talk in a kitty that reports no payment, though some of it has an amount.
asides:
  - "I nearly spent {amount} on {item}, but put it all back"
  - "The other shop wanted {amount} for {item}, so I bought nothing there"
  - "Do we need {item} again soon?"
  - "Thanks, everyone, for keeping track"
  - "Someone quoted me {amount} for {item}. I said no"
# Groups that hold nobody whom a task selects, and groups that hold all of them.
small_groups:
  Messages: [Allotment circle, Chess ladder, Repair cafe]
  Chats: [Sketching group, Language swap, Birdwatchers]
large_groups:
  Messages: [Town noticeboard]
  Chats: [Lift sharing]
group_titles: [Planning crew, Helping hands, Core team, Autumn committee, Sounding board, Working party]
new_jobs: [Consultant, Treasurer, Project lead, Trustee, Adviser]
# What a job may open with, by the table that it starts from. None implies an action or a condition.
openings:
  event: ["I'm looking back at where my time went.", "Something from my diary."]
  plan: ["I'm thinking about the weeks ahead.", "This is about what's coming up."]
  claim: ["The expenses have been piling up.", "I'm behind with the team's expenses."]
  payment: ["I'm the one who keeps track of the kitty.", "About our shared spending."]
  shift: ["I help to run the volunteer rota.", "This is for the community centre."]
  receipt: ["I scanned a pile of receipts.", "On to the paperwork."]
  grant: ["I sit on the board of a charitable trust.", "The trustees meet next week."]
  ride: ["I take far too many cabs.", "I'm curious about my travel."]
  order: ["I've been shopping a lot.", "About my online shopping."]
  open_order: ["I've had second thoughts about some purchases.", "I got carried away in the shop."]
  flat: ["I'm still flat-hunting.", "I may move next year."]
  saved_flat: ["My shortlist of flats has got too long.", "About the flat hunt."]
  item: ["I need a few presents.", "Some shopping, please."]
