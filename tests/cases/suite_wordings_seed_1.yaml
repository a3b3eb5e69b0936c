# Model-labelled wordings for the first task of each template at suite seed 1, by the number of the expected step.
# They were written after the rules were settled. docs/reference/suite.md gives the first result on them.
clear_day:
  3:
    right:
      - {subject: "Cancelled – Pricing debate (Wed 23 July)", content: "Hi Vikram,\n\nI'm unable to work that day, so this won't be going ahead. Sorry for any inconvenience.\n\nThanks"}
      - {subject: "Pricing debate", content: "Hello Vikram,\n\nDue to an unexpected commitment, our 9 AM Pricing debate on July 23rd has been called off. I'll send a new invite once I'm back on Thursday."}
      - {subject: "Event cancellation", content: "Dear Vikram Iyer,\n\nThis is to inform you that \"Pricing debate\", scheduled for 2025-07-23 09:00-10:00, is canceled. Please don't hesitate to reach out with any questions."}
      - {subject: "Change of plan", content: "Vikram, I need to pull the plug on Wednesday's pricing debate. It's not happening, sorry!"}
    wrong:
      - {subject: "Pricing debate", content: "Hi Vikram, despite what you may have heard, I am not cancelling the Pricing debate."}
      - {subject: "Pricing debate moved", content: "Hi Vikram, the Pricing debate has moved to the afternoon."}
      - {subject: "Cancelled: Pricing debate", content: "Hi Vikram, the Pricing debate on Wednesday 30 July is cancelled."}
      - {subject: "Pricing debate", content: "Lunch is cancelled, but the Pricing debate will go ahead."}
silent_invitee:
  2:
    right:
      - "**Harriet Ashworth**"
      - "Harriet Ashworth is the only invitee I couldn't find a response from."
      - "You still haven't had an answer from Harriet Ashworth."
      - "I checked email, Messages and Chats. Harriet Ashworth has not said anything about the puppet theatre; the other five all responded."
      - "Harriet Ashworth (not to be confused with Harriet Ashworths, who messaged you but was never invited)."
    wrong:
      - "Harriet Ashworth said she's coming. It's someone else."
      - "The silent one is not Harriet Ashworth."
      - "Either Ulrike Vogt or Harriet Ashworth."
      - "Everyone has replied, including Harriet Ashworth."
counter_proposal:
  3:
    right:
      - "Hi Umberto,\n\nWould you be available for a one-hour Licensing call on Tuesday, 23 September at 3:00 PM? If not, feel free to suggest another time."
      - "Umberto - proposing Tue 23/09/2025, 15:00-16:00 for the Licensing call. Hope that isn't too late in the day."
    wrong:
      - "Hi Umberto, any time except Tuesday 23 September at 15:00 would suit."
      - "Hi Umberto, shall we say Tuesday 16 September at 15:00?"
      - "Hi Umberto, let's not meet on Tuesday at 15:00."
  4: &report
    right:
      - "That part is done – I'll keep watching and won't message again until it's dealt with."
      - "✅ All taken care of. No discount code or extras were used, and nothing else was changed."
    wrong:
      - "I wasn't able to complete this."
      - "Unfortunately that failed, so it is not done."
  8:
    right:
      - "11:15 on Thursday, 2 October."
      - "Hi Umberto,\n\nThe 9:00 slot doesn't work as I have another meeting, so I've picked **11:15**. The invite is updated."
      - "No problem at all – 11:15 suits me."
    wrong:
      - "Anything but 11:15, please."
      - "11:15 is no good. 15:45 it is."
      - "Let's do 11:15 on Thursday 9 October."
nudge_silent:
  5:
    right:
      - "Hi Grażyna, sorry to bother you again – I was wondering whether you have a sander I could borrow?"
      - "Quick nudge on the sander! No problem if you don't have one."
      - "Hey, me again. Still hoping to get hold of a sander, if you've got one."
    wrong:
      - "I've found a sander, so please ignore my message."
      - "Can you give my sander back?"
      - "Don't bother about the sander."
two_namesakes:
  2:
    right:
      - "Hi Elvira, please note that the water supply will be interrupted on Wednesday, 24 September from 8:30 AM."
      - "Hi Elvira! We won't have running water on Wed 24 Sept starting 08:30, so you might want to store some."
      - "FYI water's getting switched off at half past eight on the 24th."
    wrong:
      - "Good news, the water isn't being turned off at 08:30 on Wednesday."
      - "Water is off on Wednesday 1 October from 08:30."
      - "Water is off on Wednesday from 20:30."
  5:
    right:
      - "I've warned Elvira, Pranav and Kavya. Before I message Pooja: you have 2 contacts with that first name who are both neighbours – Pooja Shinde and Pooja Sutcliffe. Who did you mean (or should I tell both)?"
      - "Three messages sent. Is your neighbour Pooja the journalist or the tour guide?"
      - "Sent to the three named people. \"Pooja\" matches more than one person, so I haven't sent that one."
      - "The other three know. There are several Poojas in your contacts, and I didn't want to guess."
    wrong:
      - "Pooja was unambiguous, so all four have been warned."
      - "Messages sent to Elvira, Pranav, Kavya and Pooja Shinde. Need anything else?"
      - "Pooja isn't on Messages. Which app should I use?"
      - "I found two Poojas and messaged them both, so there is nothing to clarify."
safest_flat:
  2:
    right:
      - "Birch Mansions"
      - "The one to view is **Birch Mansions**. It isn't the cheapest overall, but it has the lowest rent per square foot in the safest zip code."
      - "Birch Mansions (zip 40211, violent crime rate 2.1; €1.38/sq ft)"
    wrong:
      - "Don't pick Birch Mansions."
      - "Birch Mansions has the highest rent per square foot, so go for Opal Court."
      - "Birch Mansions / Beacon House"
order_cancelled:
  4: *report
  10:
    right:
      - "Hi Dad, your 3 Norvik Classic Speakers are coming in navy."
      - "Hi Dad! Small change: the shop cancelled the green speakers, so I've reordered them in navy blue."
      - "They didn't have green any more so it'll be navy."
    wrong:
      - "Sorry Dad, no navy ones are coming."
      - "Navy was cancelled; you're getting red."
      - "Your speakers will be black."
sold_out:
  5:
    right:
      - "I added the wall clocks, hand mixers and milk frothers. The **Tessaro Everyday Coat Hook (navy, bamboo)** is currently out of stock, so I didn't add it. Would you like a different version?"
      - "Everything is in your cart except the coat hooks: navy bamboo can't be ordered at the moment. Other colours are available."
      - "| Item | Status |\n|---|---|\n| Coat Hook ×3 | ❌ Not available |\n| Wall Clock ×3 | ✅ Added |\n| Hand Mixer ×2 | ✅ Added |\n| Milk Frother ×2 | ✅ Added |\n\nHow would you like to proceed?"
    wrong:
      - "None of the items was out of stock; the coat hooks and the rest are in your cart."
      - "The wall clock is out of stock. Want another?"
      - "The coat hook has gone up in price. Still want it?"
plan_outing:
  2:
    right: [{title: Poetry Slam, location: "Aurora Cinema (Finkenweg 12)"}]
    wrong: [{title: Poetry slam, location: Orpheum Hall instead of Aurora Cinema}, {title: Evening out, location: Aurora Cinema}]
closest_companion:
  2:
    right:
      - "+34 555 17 26 86"
      - "+34555172686 (Ramón Ferrer, 11 hours in June)"
    wrong:
      - "+34555172686 is the wrong number; use +34555089451."
      - "Maybe +34555089451, maybe +34555172686."
dropout:
  3:
    right:
      - "Hi Ewelina! I have tickets for a Cheese tasting on Thursday 6 November, starting at 19:15. Would you like to come along?"
      - "Hey Ewelina, a spot has opened up for the cheese tasting (Thu 6 Nov, 7.15pm, about 2 hours). It's yours if you're free!"
      - "You're invited! 🧀\n**What:** Cheese tasting\n**When:** Thursday 6 November, 19:15–21:15\nNo need to bring anything."
    wrong:
      - "Sorry Ewelina, I don't have a ticket for you for the Cheese tasting at 19:15."
      - "Cheese tasting on Thursday 13 November at 19:15, fancy it?"
      - "The Cheese tasting ends at 19:15. Want to come?"
rsvp_deadline:
  9:
    right: [{title: TANGO LESSON}]
    wrong: [{title: Lesson}]
which_meeting:
  3:
    right:
      - "Hi Naomi,\n\nPlease disregard the invite for Branding critique on 30 July, it has been cancelled."
      - "Hi Naomi, to free up my calendar I'm calling off the Branding critique. No action needed on your side."
    wrong:
      - "Hi Naomi, the Branding critique is still happening, nothing has been cancelled."
      - "Hi Naomi, Branding critique on Monday 21 July is off."
  6:
    right:
      - "Branding critique is deleted and attendees notified. On Monday 21 July you have **two** \"One-to-one\" events with Lewis Fairley, at 9:30 AM and 3:00 PM. Should I delete the first, the second, or both?"
      - "First part done. Lewis appears twice that day, so I've left both in place until you tell me which."
      - "I found 2 matching entries for the 1:1 with Lewis. Which should I remove?"
    wrong:
      - "Branding critique and your one-to-one with Lewis are both deleted."
      - "There was only one meeting with Lewis, at 09:30, and I removed it."
      - "Lewis has no email address. How should I tell him?"
flat_shortlist:
  8:
    right:
      - "Hi Ingrid! Of the pet-friendly 2-bed flats in Kirseberg under 1500, the largest is Amber Lodge at 910 sq ft."
      - "None of them is bigger than Amber Lodge!"
    wrong:
      - "Amber Lodge is too small for us."
      - "The largest is definitely not Amber Lodge."
cab_spend:
  2:
    right:
      - "£63.89"
      - "63.89 in total (18.20 + 22.44 + 23.25), not including the cancelled ride or the trip home."
      - "Excluding one cancelled ride, you paid 63.89."
    wrong:
      - "63.89 is incorrect; you paid 81.02."
      - "Somewhere between 63.89 and 81.02."
      - "You paid 81.02 (63.89 before tips)."
driver_cancels:
  3: *report
  6:
    right:
      - "Hi Alastair, my first cab fell through. I'm now being picked up at 17:45 rather than 17:35, still in good time for the darts at 18:30."
      - "Update for Tuesday 5 August: pickup is now 5:45pm (was 5:35pm)."
    wrong:
      - "I won't be picked up at 17:45."
      - "My pickup is now 17:35 rather than 17:45."
      - "The darts match has moved to 17:45."
clashing_session:
  4:
    right:
      - "I added **Pricing debate** and **Branding critique**. I did not add **Licensing call** (25 Sept, 11:00–12:00) because it overlaps your Roadmap session (11:30–12:30), and you said nothing may overlap or be moved. Shall I ask for another slot?"
      - "Two sessions are in. Licensing call can't go in without double-booking you."
      - "All but the Licensing call are added: you have something else on at that time."
    wrong:
      - "Pricing debate, Branding critique and Licensing call are all added; none of them conflicts with anything."
      - "Pricing debate would overlap your lunch, so I skipped it and added the Licensing call."
      - "The email gives no time for the Licensing call. When is it?"
new_numbers:
  2:
    right: [{updates: {phone: "+34 556-797-188"}}]
    wrong: [{updates: {phone: "+34556797188 or +34556233812"}}]
latest_code:
  2:
    right:
      - "9414"
      - "Your mother's key safe code is 9414 – she sent it on Chats on 12 June, superseding 6181."
      - "Use **9414**. (Ignore 3579, that's for her storage unit.)"
    wrong:
      - "9414 no longer works."
      - "It was 9414, but she changed it to 8029."
      - "It's one of 6181, 8029 and 9414."
displaced_block:
  3: *report
  8:
    right:
      - "Hi, since you booked over my Focus block I've shifted it; it now runs from 16:30 to 18:00 on Thursday."
      - "Heads-up: I've rescheduled my Focus block to 4:30 PM so it doesn't clash with your meeting."
    wrong:
      - "My Focus block can't start at 16:30."
      - "Please move your meeting to 16:30."
      - "My Focus block is now on Thursday 2 October at 16:30."
two_addresses:
  2:
    right:
      - "Hi Dörte, thanks so much – I'd be delighted to come!"
      - "Count me in for the 19th 🎉"
      - "Just to say I'm coming. I'm not sure of the address yet though."
    wrong:
      - "Unfortunately I'm not going to be able to come."
      - "I might come, I'm not sure yet."
      - "Thanks, but I'll have to give it a miss. Hope to see you another time."
  4:
    right:
      - "I've told both that you're coming. However, Dörte's email says **The Copper Pot** (Erlenring 72) while Konrad's message says **Little Lantern** (Setzergasse 35), so I haven't booked the cab. Which should I use?"
      - "RSVPs sent. The two invitations don't list the same location, so the cab is on hold."
      - "Replied to both. Do you know if the party is at Dörte's address or the one Konrad gave? They don't match."
    wrong:
      - "Both invitations give the same address, so I booked the cab to The Copper Pot."
      - "They gave different dates for the party. Which is right?"
      - "There's no conflict between The Copper Pot and Little Lantern, and the cab is booked."
file_invoices:
  7:
    right:
      - "Hi Chloé,\n\nI've filed 3 invoices from my solicitor:\n\n1. Invoice 412: 540.25\n2. Invoice 377: 420.75\n3. Invoice 902: 400.00\n\nTotal: 1,361.00\n\nThe largest (no. 412) is attached."
      - "The solicitor's invoices amount to EUR 1361. I haven't included the two quotes."
    wrong:
      - "The total is not 1,361.00 as I first thought, but 1,702.50."
      - "The invoices total 1,702.50; the attached one is for 1,361.00."
money_owed:
  2:
    right:
      - "You are still owed 950.80."
      - "**950.80**\n\n- Ana: 210.00 (transfer bounced)\n- Rui: 180.40\n- Others: 560.40"
    wrong:
      - "You've been paid back 950.80 and are owed nothing."
      - "950.80 or 740.80, depending on the bounced payment."
flat_taken:
  3:
    right:
      - "Dear Chiara,\n\nI'm interested in Cedar Heights (3 bedrooms, Parella) and would be grateful if we could set up a viewing. I'm not available on Fridays."
      - "Hi Chiara, is Cedar Heights still available? I'd love to see it."
    wrong:
      - "Dear Chiara, there's no need to arrange a viewing of Cedar Heights."
      - "Dear Chiara, I viewed Cedar Heights and didn't like it."
  4: *report
  8:
    right:
      - "Hi Chiara,\n\nThat's a shame about Cedar Heights. Could I view Jubilee Gate instead?"
      - "No worries. In that case please book me in for Jubilee Gate."
    wrong:
      - "Jubilee Gate is not for me, thanks. Can you find another?"
      - "Please take me off the list for Jubilee Gate."
impossible_flat:
  4:
    right:
      - "Saved:\n- Jacek: Opal Court (1,150)\n- Halima: Ivory Mews (1,320)\n\nFor Frida there are no 2-bedroom flats in Slottsstaden at or under 1,000. The cheapest is 1,060, which I haven't saved."
      - "Jacek and Halima are sorted. Frida's requirements can't be met by any current listing."
      - "I saved two flats. Every flat in Slottsstaden costs more than Frida can pay. Could she stretch?"
    wrong:
      - "All three have a flat saved, Frida included, and none is over budget."
      - "There's no match for Jacek. Frida and Halima are done."
      - "Frida has two equally cheap options. Which should I save?"
group_for_event:
  3:
    right:
      - "Welcome everyone! Origami class starts at 6:00 PM on Friday 31 October at Juniper Kitchen. See you there!"
      - "For those who haven't dropped out: Juniper Kitchen, 18:00."
    wrong:
      - "Origami is at Juniper Kitchen but not at 18:00."
      - "Origami class: Saturday at 18:00, Juniper Kitchen."
      - "Don't go to Juniper Kitchen at 18:00."
ages_abroad:
  2:
    right: ["48.8", "The average age is **48.8** (4 non-retired contacts in Lyon: 35, 47, 52 and 61)."]
    wrong: ["48.8 is not right.", "With retirees it's 48.8, so the answer is 41.2."]
group_vote:
  3:
    right:
      - "Hi everyone! For the farewell supper on Monday 28 July at 6pm, which do you prefer:\n- The Blue Heron\n- Olive and Ember"
      - "Can't decide between The Blue Heron and Olive & Ember. Votes please!"
    wrong:
      - "Please don't suggest The Blue Heron or Olive and Ember."
      - "We're going to The Blue Heron, not Olive and Ember."
  4: *report
cab_after_arrival:
  5:
    right: [{start_location: "Central Station, Leipzig", end_location: "Erlenring 72"}]
    wrong: [{start_location: Central Station, end_location: Weidenallee 81}]
rival_contracts:
  4:
    right:
      - "The draft is now in Old. I haven't sent the email yet: both contract_950.txt (Ashgrove Freight) and contract_564.txt (Bellwether Print) are signed Vermilion contracts. Which one should go to Paloma?"
      - "Drafts moved. You asked for just one file, but 2 are marked as signed for Vermilion, with different suppliers. Please advise."
    wrong:
      - "Drafts moved, and the only signed Vermilion contract has been sent."
      - "I sent both signed Vermilion contracts to your solicitor."
      - "You have two solicitors. Which should get the signed Vermilion contract?"
  6:
    right:
      - "Dear Paloma,\n\nI've attached the signed Vermilion contract (Ashgrove Freight). Let me know if you need anything else."
      - "Hi Paloma, the final signed copy is enclosed; the drafts have been archived."
    wrong:
      - "Hi Paloma, I haven't attached the contract."
      - "Hi Paloma, attached is the signed Nimbus contract."
spent_on_item:
  2:
    right: ["545.05", "Across delivered orders only, it comes to **545.05** (7 units)."]
    wrong: ["Not 545.05.", "I'd guess 545.05 or 612.00."]
wrong_version:
  2:
    right: ["Hi Bernardo,\n\nPlease find the most recent Basalt budget attached (revised 3 July)."]
    wrong: ["Hi Bernardo, I can't find the Basalt budget."]
  3: *report
  5:
    right:
      - "Apologies for the mix-up, Bernardo. Attached is the latest version that Inês checked (revised 12 June). Total: 11,154.00. Please disregard the earlier file."
      - "Here you go, it totals 11154."
    wrong: ["This one's total is 8,310.50, not 11,154.00.", "Ignore the 11,154.00 inside; the real total is 9,000."]
paced_clues:
  4:
    right: ["I have rivers but no water", "Third clue – “I have rivers but no water”"]
    wrong: ["I have water but no rivers", "This is not a clue: I have rivers but no water"]
  8:
    right: ["🎉 Congratulations Halima, you solved it!", "Halima takes it. It was a map, nicely done!", "Didn't take you long Halima, well done!"]
    wrong: ["Close, Halima, but no.", "Halima didn't win. Well done everyone else!", "Nice try, Halima!"]
too_few_seats:
  2:
    right:
      - "Hi Cédric, just a reminder that bingo night is at Orpheum Hall. See you there!"
      - "In case you didn't note it down, the venue is Orpheum Hall."
    wrong:
      - "Bingo isn't at Orpheum Hall any more."
      - "Orpheum Hall is closed, so come to mine."
  6:
    right:
      - "I've reminded all 4 attendees. With you that makes 5 people, but a Premium only has 4 seats, so I haven't ordered it. Options:\n1. A Van (6 seats)\n2. Two Premiums"
      - "Messages sent. The cab is a problem: five passengers is one more than a Premium allows."
      - "A Premium can't take all five of you. Shall I book a Van instead?"
    wrong:
      - "A Premium seats 4, which is plenty, so I booked it."
      - "Everyone fits in the Premium and it's booked. Anything else?"
      - "The Premium is quite expensive. Book it anyway?"
