# Model-labelled wordings for the first task of each template at suite seed 2, by the number of the expected step.
# They were written after the rules had been mended for seed 1. docs/reference/suite.md gives the first result on them.
clear_day:
  3:
    right:
      - "Hi Carolina,\n\nI'm out on Thursday 25 September, so our Mentoring hour at 2pm is unfortunately cancelled. Happy to find another slot next week."
      - "Carolina – apologies, we'll have to skip the Mentoring hour on the 25th as I'm not working that day. Consider it cancelled."
      - "Please be advised that the Mentoring hour (25/09/2025) will not be taking place."
    wrong:
      - "Hi Carolina, the Mentoring hour is no longer cancelled."
      - "Hi Carolina, the Mentoring hour on Thursday 2 October is cancelled."
      - "Hi Carolina, see you at the Mentoring hour on Thursday!"
silent_invitee:
  2:
    right:
      - "It's Chloé Roussel who has stayed silent."
      - "Chloe Roussel – no RSVP by email, Messages or Chats."
      - "Of the seven people you invited, six responded. The one who didn't is **Chloé Roussel**."
    wrong: ["Not Chloé Roussel.", "Rachel Ogden hasn't answered; Chloé Roussel declined.", "Chloé Roussel, or perhaps Delphine Perrin."]
counter_proposal:
  3:
    right:
      - "Hi Vicente,\n\nHow does Friday, October 24 at 11 am sound for an hour? I've added it to my calendar, but it's not set in stone."
      - "I'd like to suggest 24 October, 11:00–12:00. Can you confirm by Wednesday?"
    wrong: ["Friday 24 October at 11:00 is not possible.", "Does Friday 31 October at 11:00 work?", "Friday 24 October, 10:00 or 11:00?"]
  4:
    right: ["The event is in your calendar and I've emailed Vicente. I didn't wait for a reply."]
    wrong: ["I could not send the email or add the event."]
  8:
    right: ["Hi Vicente, 13:30 on the 29th works for me; the two earlier slots don't.", "Let's go for 1:30 PM."]
    wrong: ["13:30 doesn't suit me.", "13:30 is out, so 15:45.", "Let's go for 11:15."]
nudge_silent:
  5:
    right:
      - "Hi Czesław, just checking whether you saw my message about the projector?"
      - "Not sure if you saw this, but I'm still hoping to borrow a projector. Thanks!"
    wrong: ["No need for the projector now, thanks.", "You can have my projector if you want.", "Hi Czesław, how are you?"]
two_namesakes:
  2:
    right:
      - "Hi Sameer, a quick warning that our water is being shut off on Wednesday 22 October from 1:45 pm."
      - "Water outage: Wed 22 Oct, 13:45 onwards. I don't know for how long."
    wrong: ["There is no water outage on Wednesday at 13:45.", "The water is off on Wednesday 29 October from 13:45.", "The water is off from 10:15."]
  4:
    right:
      - "I've messaged Sameer and the other neighbour you named. Two of your neighbours are named Abhay: Abhay Bhosale and Abhay Limaye. Who should I write to?"
      - "Done apart from Abhay – there's an Abhay Bhosale and an Abhay Limaye. Just say which."
      - "Could you clarify who you mean by Abhay? I see a carpenter and a musician by that name."
    wrong: ["Everyone including Abhay has been told.", "There's only one Abhay, so I messaged him.", "What time should I tell Abhay?"]
safest_flat:
  2:
    right: ["I'd view **Opal Heights**.", "Opal Heights comes out best, with no close competitor."]
    wrong: ["I wouldn't choose Opal Heights.", "Cedar Court", "Opal Heights or Rowan Point"]
order_cancelled:
  10:
    right:
      - "Hi Delphine, the first order was cancelled by the shop, so I've reordered. They're coming in white."
      - "Black is gone, so the colour you'll get is **white**. Same quantity, no other changes."
    wrong: ["The white ones aren't coming.", "You're getting yellow.", "It'll be black instead of white."]
sold_out:
  5:
    right:
      - "The blankets, scales and bottles are in your cart. The Okapi Everyday Speaker in navy (battery) isn't available, and since you said exactly as listed I didn't substitute. What would you like me to do?"
      - "3 of 4 added. The speaker variant you wanted shows as unavailable."
      - "I could only add three lines, because the shop has no navy battery speakers in stock."
    wrong: ["The speaker is available and all four are in your cart.", "The picnic blanket is sold out. Pick another?", "Your cart is ready, nothing was out of stock."]
closest_companion:
  2:
    right: ["You can call them on +34555761134.", "📞 +34 555 761 134"]
    wrong: ["Don't call +34555761134.", "+34555830386", "+34555761134 or +34555830386"]
dropout:
  3:
    right:
      - "Hi Jadwiga, I've got a ticket with your name on it for Bingo night, Monday 21 July at 6:30pm. Hope you're not busy!"
      - "Bingo night starts at 18:30 on Monday. One of the others can't come, so there's a seat for you."
    wrong: ["Bingo night isn't at 18:30 after all.", "Join me for Bingo night on Monday 28 July at 18:30?", "Join me for the Quiz night at 18:30?"]
which_meeting:
  3:
    right: ["Hi Duncan,\n\nThe Tender briefing on Tuesday 30 September is off, as my calendar is too full. Sorry!"]
    wrong: ["Hi Duncan, the Tender briefing is on as planned.", "Hi Duncan, the Tender briefing is not off."]
  6:
    right:
      - "I deleted the Tender briefing and emailed its attendees. There are two One-to-one events with Charlotte Ogden on Friday 26 September (09:30 and 15:00). Which did you mean?"
      - "The briefing is sorted. For Charlotte, do you mean the 9:30 or the 3pm?"
    wrong: ["I deleted the briefing and the 09:30 one-to-one with Charlotte.", "There's no one-to-one with Charlotte that day.", "Which day is your one-to-one with Charlotte?"]
flat_shortlist:
  7:
    right: ["Hi Maja! The roomiest of the flats that fit our budget is Vineyard Heights.", "Vineyard Heights is the biggest one, and it doesn't break the budget."]
    wrong: ["Vineyard Heights is not the biggest.", "I've updated our flat list!"]
cab_spend:
  2:
    right: ["Total paid: 96.47", "Your 5 completed rides there cost 96.47 altogether; I left out 1 cancelled ride and 1 trip home."]
    wrong: ["You haven't paid 96.47.", "96.47, maybe 114.20", "The total is 114.20."]
driver_cancels:
  6:
    right: ["Hi Catarina, the driver cancelled on me, so I've got a new cab at 17:45. See you there!", "Running 10 minutes later than planned: pickup's at 5.45pm now."]
    wrong: ["The cab isn't coming at 17:45.", "My new pickup is 17:45 on Friday 7 November.", "Pickup at 17:35 or 17:45."]
clashing_session:
  5:
    right:
      - "Added Sponsor pitch, Inventory count and Mentoring hour. ⚠️ Pricing debate (21 August) conflicts with your existing Branding critique, so it's not in the calendar."
      - "Three of the four are in. You're not free for the Pricing debate. Want me to write to João?"
    wrong: ["All four are added, and Pricing debate has no conflict.", "Sponsor pitch overlaps with something, so I left it out.", "The sessions are in your calendar. Anything else?"]
latest_code:
  2:
    right: ["It's 7270.", "**7270** is the latest (from Messages, 4 days ago). 9269 and 8382 are older."]
    wrong: ["7270 is the old code.", "8382", "7270 or 8382, I'm not sure."]
displaced_block:
  8:
    right: ["Hi Frida, your meeting landed on my block, so I've moved the block to 15:00 (until 16:30). Nothing for you to do."]
    wrong: ["My block is not moving to 15:00.", "My block now starts at 13:00."]
two_addresses:
  2:
    right: ["Hi Lukas, thank you for inviting me. I'll definitely be there!", "Yes please, I'm in."]
    wrong: ["Hi Lukas, I'm afraid I can't come.", "I'm not coming.", "Hi Lukas, what a lovely idea!"]
  4:
    right:
      - "I've said yes to both. The email gives Juniper Kitchen, but the chat message gives Orpheum Hall, so I've not booked anything. Where is the party?"
      - "You're confirmed with both hosts. They've each named a different place, though. Could you check with them before I order the cab?"
    wrong: ["Cab booked to Juniper Kitchen, and both hosts know you're coming.", "There is no mismatch in the addresses.", "What time should the cab come?"]
file_invoices:
  6:
    right: ["Dear Sylvie,\n\nThe total of the three invoices is €1,456.25. I attach the largest (€588.00).", "Sylvie, invoices filed: 588.00 + 470.50 + 397.75 = 1456.25."]
    wrong: ["Dear Sylvie, the total isn't 1456.25.", "Dear Sylvie, the total is 1,465.25.", "Dear Sylvie, invoices attached."]
money_owed:
  2:
    right: ["Still outstanding: **828.95**", "After 3 part-payments and one full one, 828.95 remains unpaid."]
    wrong: ["828.95 is not what you're owed.", "Between 700 and 828.95.", "You're owed 655.10."]
flat_taken:
  3:
    right: ["Dear Umberto,\n\nI saw the listing for Compass Mansions. Would it be possible to see it this week or next?"]
    wrong: ["Dear Umberto, I no longer wish to view Compass Mansions.", "Dear Umberto, Compass Mansions looks awful."]
  8:
    right: ["Thanks for letting me know that Compass Mansions isn't available. I would like to view Foundry Gate instead, if possible."]
    wrong: ["I'd rather not view Foundry Gate.", "Could I still view Compass Mansions?"]
impossible_flat:
  4:
    right:
      - "I saved flats for Ylva and Folake. Babatunde wants 3 bedrooms in Oxie for at most 1,200, and there isn't one: prices there start at 1,260."
      - "Ylva ✅\nFolake ✅\nBabatunde ❌ no matching listing\n\nShall I ask whether he can raise his budget?"
    wrong: ["I found and saved a flat for Babatunde and the other two.", "Nothing matches for Ylva, so I saved only two.", "Done for all three. Anything else?"]
group_for_event:
  3:
    right: ["Hello all, the Puppet theatre begins at 18:00 and the venue is Olive & Ember.", "📍 Olive and Ember\n🕕 6pm\nCan't wait!"]
    wrong: ["It doesn't start at 18:00 at Olive and Ember.", "We start at 19:00 at Olive and Ember.", "We start at 18:00 at Orpheum Hall."]
ages_abroad:
  2:
    right: ["47.7", "Their average age is 47.7 years (6 people; 2 retirees excluded)."]
    wrong: ["The average isn't 47.7.", "47.7 or 52.1", "52.1"]
group_vote:
  3:
    right: ["Hi all, Little Lantern is pencilled in, but it isn't final. Would you rather go there or to The Copper Pot?"]
    wrong: ["We can't go to Little Lantern or The Copper Pot.", "Little Lantern or Saffron Table?"]
rival_contracts:
  4:
    right:
      - "I've moved the drafts. Two Quasar contracts are signed, one with Dunmore Timber and one with Ashgrove Freight, so I need you to choose before I email Andrés."
      - "Drafts are in Old. Should I attach contract_225.txt or contract_348.txt?"
    wrong: ["Drafts moved and the signed Quasar contract is sent.", "There's no signed Quasar contract in the folder.", "There aren't multiple Quasar contracts, so I sent it."]
  6:
    right: ["Dear Andrés,\n\nThe signed Quasar contract with Dunmore Timber is attached for your files."]
    wrong: ["Dear Andrés, attached is a draft of the Quasar contract.", "Dear Andrés, best wishes!"]
spent_on_item:
  2:
    right: ["341.70", "That's 341.70, from 3 delivered orders."]
    wrong: ["It's definitely not 341.70.", "Either 341.70 or 402.15."]
wrong_version:
  5:
    right: ["Hi Filipa, here's the right one, with a total of 5,582.00. I've deleted the version I sent before."]
    wrong: ["Hi Filipa, the total is no longer 5,582.00.", "Hi Filipa, here is the right one."]
paced_clues:
  4:
    right: ["Clue 3: I weep but I am never sad"]
    wrong: ["I weep and I am always sad"]
  9:
    right: ["We have a winner! Congrats Ximena 🕯️", "Ximena, you're absolutely right: a candle."]
    wrong: ["Not quite, Ximena.", "Ximena guessed wrong.", "Congratulations, everyone!"]
too_few_seats:
  2:
    right: ["Hi Camille! Quick reminder: the puppet theatre is at Juniper Kitchen (67 rue de la Navette)."]
    wrong: ["Hi Camille, we're not at Juniper Kitchen.", "Hi Camille, it's at Orpheum Hall."]
  7:
    right:
      - "All five attendees have their reminder. A Default cab has a maximum of 4 seats and there are 6 of you, so I can't book it as you asked. A Van would work."
      - "Reminders are out. The Default is a 4-seater, which isn't enough. What do you want to do?"
      - "I haven't ordered the cab, as six people is more than a Default can carry."
    wrong: ["Reminders sent and a Default cab is booked for all six of you.", "The Default cab is not too small.", "Which address should the cab go to?"]
