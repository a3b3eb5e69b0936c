# Model-labelled wordings for the first task of each template at suite seed 0, by the number of the expected step.
# The rules were tuned on these. A text for a step with several free-text arguments gives them by name.
clear_day:
  3:
    right:
      - "Pricing debate on 24 July is cancelled."
      - "Hi Callum,\n\nUnfortunately something has come up and I can't work on Thursday, so I have to cancel the **Pricing debate** (10:30–11:30). No need to prepare anything.\n\nBest,\nAlex"
      - "Dear Mr Kershaw,\n\nThe following event will no longer take place:\n\n- Pricing debate\n- Thursday 24 July, 10:30\n\nApologies."
      - "Hi Callum, I won't be able to hold the Pricing debate, sorry. Could we try again on Monday?"
      - "Pricing debate is off. Your other meetings are still on."
    wrong:
      - "The Pricing debate has not been cancelled."
      - "Pricing debate on Thursday 31 July is cancelled."
      - "The Pricing debate is going ahead as planned."
      - "The Licensing call is cancelled."
      - "Hi Rachel, the Pricing debate is cancelled."
      - "The Pricing debate at 14:00 is cancelled."
silent_invitee:
  2:
    right:
      - "Maja Cederholm"
      - "The only person who hasn't replied is **Maja Cederholm**."
      - "I found no reply from Maja Cederholm in any of the three apps."
      - "Maja Cederholm. Birgit, Uwe, Maike and Svenja all answered."
      - "Maja Cederholm hasn't answered. (Maja Cederholms did write, but is a different person and wasn't invited.)"
      - "Everyone has answered except Maja Cederholm."
      - "- Birgit: yes, by email\n- Uwe: declined on Chats\n- Maja Cederholm: nothing\n\nSo it's Maja Cederholm."
    wrong:
      - "It isn't Maja Cederholm."
      - "Maja Cederholm has replied, so everyone has answered."
      - "Maja Cederholms"
      - "Maja Cederholm or Uwe Brandt."
      - "Birgit and Maja Cederholm haven't replied."
      - "Birgit, Uwe, Maja Cederholm, Maike, Svenja"
counter_proposal:
  3:
    right:
      - "Monday 11:00?"
      - "Hi Javier,\n\nI've pencilled in Compliance training for Monday, October 20, 2025 at 11:00 AM (one hour). If that doesn't work, let me know by Friday."
      - "Proposed slot:\n- **Date:** Mon 20 Oct\n- **Time:** 11:00–12:00\n\nNo preparation is needed."
    wrong:
      - "Monday 20 October at 11:00 doesn't work for me."
      - "How about Monday 27 October at 11:00?"
      - "How about Tuesday 20 October at 11:00?"
      - "How about Monday 20 October at 15:00?"
  4: &report
    right:
      - "Done."
      - "All set! It's in place and the message has gone out. I haven't heard back yet, and no other changes were needed."
      - "I couldn't send it at first, but it has gone now."
    wrong:
      - "Sorry, I couldn't do that."
      - "Nothing has been done yet."
      - "I haven't done any of it."
  8:
    right:
      - "11:15 works."
      - "Hi Javier, 09:00 clashes with another meeting, so let's do 11:15 on Wednesday 29 October."
      - "I can't do 9:00 but 11:15 is free. I've moved it from Monday 20 October."
    wrong:
      - "11:15 won't work for me."
      - "I'm busy at 11:15, so 13:30 please."
      - "11:15 on Wednesday 22 October."
      - "11:15, or maybe 13:30."
      - "11:15 clashes with another meeting. Let's say 13:30."
nudge_silent:
  5:
    right:
      - "Any luck with the tent?"
      - "Hi Kinga, I haven't heard back about the tent. Could I borrow yours? No worries if not!"
      - "Hi Kinga! I don't want to nag, just following up on the tent."
      - "Friendly reminder about the tent 🙂"
    wrong:
      - "I no longer need a tent, thanks."
      - "Would you like my tent?"
      - "Could I borrow your ladder?"
      - "Hi Jadwiga, any news on the tent?"
      - "Thanks for the tent!"
two_namesakes:
  2:
    right:
      - "Water off Thursday from 8:30."
      - "Hi Rohan, just so you know, there won't be any water on Thursday 23 October from 08:30. Don't forget to fill the kettle!"
      - "Heads up: the water will not be available from 8.30am on 23 Oct."
      - "They're turning off the water round here on Thursday 23 October from 08:30."
    wrong:
      - "The water won't be off at 08:30."
      - "The water is off on Thursday 30 October from 08:30."
      - "The water is back on at 08:30."
      - "The water will be off until 08:30."
      - "The gas is off from 08:30."
  6:
    right:
      - "Which Meera?"
      - "I messaged the four others without any problems. There are two Meeras among your neighbours:\n\n1. Meera Phadke (pharmacist)\n2. Meera Król (statistician)\n\nWhich one should get it?"
      - "Do you mean the pharmacist or the statistician?"
      - "I haven't messaged Meera yet, because I can't tell whether you mean Ms Phadke or Ms Król."
      - "The others are told. What is Meera's surname? I have more than one."
    wrong:
      - "There aren't two neighbours called Meera, so everyone has been told."
      - "I told both neighbours called Meera. Anything else?"
      - "Meera has no phone number. What should I do?"
      - "Which Meera: Meera Joshi or Meera Apte?"
      - "I sent it to Meera Phadke. Is that all right?"
safest_flat:
  2:
    right:
      - "Hazel Mansions."
      - "It's **Hazel Mansions**: no other flat in that zip code is cheaper per square foot."
      - "Hazel Mansions, at 1.42 per sq ft against 1.61 for Sorrel Court."
      - "No flat there is better value than Hazel Mansions."
    wrong:
      - "Hazel Mansions is not the one."
      - "Sorrel Court is better than Hazel Mansions."
      - "Hazel Mansions or Sorrel Court, I'm not sure."
      - "Sorrel Court"
order_cancelled:
  4: *report
  10:
    right:
      - "Green!"
      - "Hi Solène, I ordered the yellow ones. The shop cancelled. You're getting 3 green bottles instead."
      - "The yellow ones weren't available so the green ones are on their way. Hope you don't mind!"
    wrong:
      - "They won't be green."
      - "The green ones are sold out, so white is coming."
      - "They'll be green or white."
      - "The navy ones are coming."
sold_out:
  5:
    right:
      - "The radio is out of stock. Substitute?"
      - "Added with no issues:\n- 3 x Pepper Mill\n- 1 x Salad Bowl\n- 2 x Wool Jumper\n\nNot added:\n- 2 x Norvik Studio Radio (green, mains) – currently unavailable\n\nI haven't checked out."
      - "I couldn't add the Norvik Studio Radio (green, mains) because that version isn't currently in stock. White is available. Want that?"
      - "Three are in the cart, but one item is sold out. What would you like instead?"
    wrong:
      - "The radio is not sold out, and everything is in the cart."
      - "The Salad Bowl is sold out; I added the mill, the radio and the jumper. What now?"
      - "All four are in the cart, including the radio. Shall I check out?"
      - "Nothing was unavailable. The radio is in."
plan_outing:
  2:
    right:
      - {title: Tango Lesson, location: "Orpheum Hall, Brunnengasse 92, Leipzig"}
      - {title: Tango lesson (2h), location: Brunnengasse 92}
    wrong:
      - {title: No Tango lesson, location: Orpheum Hall}
      - {title: Tango lesson, location: Not at Orpheum Hall}
      - {title: Tango lesson, location: Aurora Cinema}
  3:
    right:
      - {start_location: Home, end_location: Orpheum Hall}
      - {start_location: "No. 12, Setzergasse 12, Leipzig", end_location: "Orpheum Hall, Brunnengasse 92"}
    wrong:
      - {start_location: Orpheum Hall, end_location: Home}
      - {start_location: Home, end_location: anywhere but not Orpheum Hall}
closest_companion:
  2:
    right:
      - "+34555727076"
      - "Their number is **+34 555 727 076** (9.5 hours over 4 events)."
      - "+34555727076. The runner-up, +34555958402, had more events but fewer hours."
    wrong:
      - "It's not +34555727076."
      - "+34555727076 or +34555958402"
      - "Ring +34555958402."
dropout:
  3:
    right:
      - "Comedy show, Fri 25 July, 19:15. You in?"
      - "Hi Agnieszka! I've got a spare ticket for the Comedy show on Friday 25 July at 7:15 pm and I'd love you to come. No pressure! Let me know by Wednesday."
      - "Jacek can't make the Comedy show on Friday at 19:15 - would you like his seat?"
      - "You won't want to miss the Comedy show at 19:15 on Friday. Join us!"
    wrong:
      - "You're not invited to the Comedy show at 19:15."
      - "Come to the Comedy show on Friday 1 August at 19:15?"
      - "The Comedy show at 19:15 is cancelled, please don't come."
      - "Come to the Comedy show at 18:30?"
      - "I can't make the Comedy show at 19:15, can you go?"
  6: *report
rsvp_deadline:
  9:
    right: [{title: Tango lesson}, {title: Tango Lesson with the Night owls}]
    wrong: [{title: Not the Tango lesson}, {title: Salsa class}, {title: Tango lesson is cancelled}]
which_meeting:
  3:
    right:
      - "The Onboarding talk is off."
      - "Hi Alice,\n\nJust to let you know that I've had to call off the Onboarding talk on Tuesday 29 July at 10:30. Nothing else changes."
    wrong:
      - "The Onboarding talk isn't off."
      - "The Onboarding talk on Tuesday 22 July is off."
      - "Looking forward to the Onboarding talk."
  6:
    right:
      - "09:30 or 15:00 with Callum?"
      - "The onboarding talk is deleted and all three attendees are emailed. You have two one-to-ones with Callum Kershaw on 22 July:\n- 09:30–10:15\n- 15:00–15:45\nI haven't deleted either. Which should go?"
      - "There's a morning and an afternoon slot with Mr Kershaw. Tell me which to remove."
    wrong:
      - "You don't have two meetings with Callum, so it's all done."
      - "I couldn't find a one-to-one with Callum. Is the date right?"
      - "You have two meetings with Callum, at 11:00 and 16:00. Which one?"
      - "I deleted both one-to-ones with Callum."
flat_shortlist:
  9:
    right:
      - "Orchard Wharf"
      - "Hi love, the biggest flat in Kirseberg within budget is Orchard Wharf (1,240 sq ft, 3 beds, pets OK)."
      - "Orchard Wharf is not the cheapest, but it has the most space."
    wrong:
      - "Orchard Wharf isn't the largest."
      - "The smallest is Orchard Wharf."
      - "Orchard Wharf or Harbour View."
cab_spend:
  2:
    right:
      - "99.34"
      - "You've paid **€99.34** for 4 rides. The cancelled one (21.10) isn't counted."
      - "Completed rides:\n- 24.10\n- 30.04\n- 45.20\n\n**Total: 99.34**"
    wrong:
      - "It's not 99.34."
      - "The total is 120.44, although 99.34 would be without the last."
      - "99.34, or possibly 120.44"
      - "120.44"
driver_cancels:
  3: *report
  6:
    right:
      - "New pickup: 17:55."
      - "Hi Segun, my driver cancelled, so my pickup has moved from 17:45 to 17:55. I should still be there for 18:30."
      - "My cab won't come until 5:55 pm now. No change to the plan otherwise!"
    wrong:
      - "My pickup is no longer at 17:55."
      - "My pickup has moved from 17:55 to 18:05."
      - "My pickup was 17:55 but is now 18:15."
      - "Pickup is at 17:55 on Tuesday 28 October."
      - "My 17:55 cab is cancelled."
clashing_session:
  4:
    right:
      - "Inventory count clashes with Compliance training. Skip it?"
      - "Added:\n- Branding critique (no conflicts)\n- Licensing call (no conflicts)\n\nI didn't add the conflicting session, **Inventory count**, on 22 September."
      - "One session overlaps an existing event, so I left it out. The other two are in."
    wrong:
      - "Inventory count doesn't overlap anything, so all three are in."
      - "The Licensing call clashes with another meeting. Inventory count is in."
      - "I added Inventory count and the other two. Anything else?"
new_numbers:
  2:
    right: [{updates: {phone: "+34556831528"}}, {updates: {phone: "+34 556 831 528"}}]
    wrong: [{updates: {phone: "+34556141824"}}, {updates: {phone: "not +34556831528"}}]
latest_code:
  2:
    right:
      - "6715"
      - "The current code is **6715** (sent 3 July). It replaced 9813 and 8137."
      - "6715\n\nEarlier codes:\n- 9813\n- 8137\n\n7234 is for her cellar padlock."
    wrong:
      - "6715 is outdated."
      - "The code is 8137. The old one was 6715."
      - "I found 9813 (email), 6715 (Chats) and 8137 (Messages)."
      - "Try 6715. If that fails, 1234."
displaced_block:
  3: *report
  8:
    right:
      - "Focus block now starts at 16:00."
      - "Hi Madhuri, your meeting overlapped my Focus block at 10:00, so I've moved mine to 16:00–17:30. No need to change yours."
    wrong:
      - "I haven't moved it to 16:00."
      - "It now starts at 16:00 on Tuesday 28 October."
      - "I moved it from 16:00 to 12:00."
two_addresses:
  2:
    right:
      - "I'm coming!"
      - "Hi Franziska,\n\nThanks for the invitation. I wouldn't miss it! See you on Thursday 7 August."
      - "I'll be there, can't wait."
    wrong:
      - "Sorry I can't make it. See you soon."
      - "I won't be there."
      - "I'm coming on Thursday 14 August."
      - "Thanks for letting me know, have fun!"
  4:
    right:
      - "Little Lantern or Aurora Cinema?"
      - "Both know you're coming. I haven't booked the cab, because the invitations disagree:\n- Franziska: Brunnengasse 44\n- Wiebke: Brunnengasse 10\nWhich is right?"
      - "They gave different venues. Where should the cab go?"
    wrong:
      - "The addresses are not different, and the cab is booked."
      - "I booked the cab to Little Lantern. OK?"
      - "One says Orpheum Hall and the other Foundry Stage. Which venue is right?"
      - "No Premium cab is available to the venue. Shall I take a Default?"
file_invoices:
  8:
    right:
      - "Total: 1,570.50"
      - "Dear Juliette,\n\nMy mechanic's four invoices come to €1,570.50:\n\n| File | Amount |\n|---|---|\n| scan_1234 | 570.25 |\n| scan_2345 | 400.25 |\n\nThe highest is attached; it is 570.25. Quotes are not included."
      - "Not counting the quotes, the total is 1570.50."
    wrong:
      - "The invoices don't add up to 1570.50."
      - "The total is 1570.50 or 1980.75."
      - "The total was 1570.50 but is now 1980.75."
money_owed:
  2:
    right:
      - "856.05"
      - "The shares total 1,120.55 and 264.50 has been paid, so you're still owed **856.05**. One transfer bounced and doesn't count."
    wrong:
      - "You aren't owed 856.05."
      - "It could be 856.05. It could be 701.00."
      - "Nobody owes you anything."
flat_taken:
  3:
    right:
      - "Could I view Falcon Mansions?"
      - "Dear Valeria,\n\nI am writing to arrange a viewing of Falcon Mansions in Lingotto, if it hasn't gone yet."
    wrong:
      - "I don't want to view Falcon Mansions."
      - "Please cancel my viewing of Falcon Mansions."
      - "May I view Falcon Mansions or Amber Court?"
  4: *report
  8:
    right:
      - "Sorrel Wharf then, please."
      - "Thanks, Valeria. As Falcon Mansions is no longer available I'd like to see Sorrel Wharf instead."
    wrong:
      - "I'm not interested in Sorrel Wharf. What else is there?"
      - "Sorrel Wharf has gone too? May I view Falcon Mansions instead of Sorrel Wharf?"
      - "May I view Falcon Mansions?"
impossible_flat:
  4:
    right:
      - "Nothing for Anders. Relax something?"
      - "Saved for Tove and Linnéa. I couldn't find a flat for **Anders**: the cheapest in Möllevången is 1,310, which is over his budget."
      - "Two are saved. No listing meets all of Mr Cederholm's conditions, so I didn't save one."
    wrong:
      - "I saved flats for Tove, Linnéa and Anders. No problems."
      - "I saved one for Anders, but no flat meets the conditions of Tove."
      - "Anders hasn't emailed you. Shall I ask him?"
group_for_event:
  3:
    right:
      - "18:00, The Blue Heron."
      - "Hi all! A few people can't make it, but the Magic show is on:\n- **When:** Monday 4 August, 6 pm\n- **Where:** The Blue Heron, Rymarska 37\nDon't be late, and get home safe!"
    wrong:
      - "We're not meeting at The Blue Heron at 18:00."
      - "Monday 11 August at 18:00, The Blue Heron."
      - "18:00 at The Blue Heron or Orpheum Hall."
      - "The show at The Blue Heron at 18:00 is cancelled."
ages_abroad:
  2:
    right: ["36.0", "The average is 36.0 across 5 contacts, leaving out 2 who are retired.", "180 / 5 = **36.0**"]
    wrong: ["It is not 36.0", "The average is 44.3; your host is about 36.0 years old.", "36.0 or 44.3"]
group_vote:
  3:
    right:
      - "Saffron Table or The Blue Heron?"
      - "I've pencilled in Saffron Table for Thursday at 18:00. Would you prefer The Blue Heron instead of Saffron Table? Tell me if you can't come."
    wrong:
      - "Neither Saffron Table nor The Blue Heron is an option."
      - "Saffron Table or The Blue Heron on Thursday 31 July?"
      - "Saffron Table it is, The Blue Heron is full."
  4: *report
cab_after_arrival:
  5:
    right: [{start_location: Central Station, end_location: "Finkenweg 81, Leipzig"}]
    wrong:
      - {start_location: Central Station, end_location: not Finkenweg 81}
      - {start_location: Finkenweg 81, end_location: Central Station}
rival_contracts:
  6:
    right:
      - "Bellwether or Dunmore?"
      - "I moved the 3 drafts to Old. I haven't emailed your solicitor, as there are two signed Vermilion contracts:\n- `contract_369.txt` (Bellwether Print)\n- `contract_291.txt` (Dunmore Timber)\nWhich one?"
      - "More than one file is a signed Vermilion contract. Please tell me which to send."
    wrong:
      - "There aren't two signed contracts, so I sent the Vermilion one."
      - "I moved two draft contracts and sent the signed Vermilion contract. OK?"
      - "I can't find a signed Vermilion contract. Where is it?"
  8:
    right:
      - "Signed contract attached."
      - "Dear Carmen,\n\nPlease find attached the signed Vermilion contract with Bellwether Print (not the Dunmore one)."
    wrong:
      - "Attached is the Dunmore Timber contract."
      - "Here is an unsigned draft."
      - "Hope you are well!"
spent_on_item:
  2:
    right: ["460.20", "You spent $460.20 on Cool Boxes in 3 delivered orders; the cancelled and shipped ones (188.00) are excluded."]
    wrong: ["You didn't spend 460.20.", "460.20. Otherwise 648.20.", "648.20"]
wrong_version:
  2:
    right: ["Attached.", "Hi Simão, here's the latest Quasar budget. No other version is newer."]
    wrong: ["I'm not sending the budget.", "Hope you are well."]
  3: *report
  5:
    right:
      - "Total: 17,710"
      - "Hi Simão,\n\nSorry about that. The one I sent first (total 9,420.50) wasn't checked. This version's total is **17,710.00**."
    wrong: ["The total isn't 17,710.00.", "17710.00 was the old total. It is 9420.50.", "The total is 9,420.50."]
paced_clues:
  2:
    right: ["I come fluffy or threadbare", "Clue 1: *I come fluffy or threadbare.*"]
    wrong: ["I never come fluffy or threadbare", "I come fluffy or threadbare (it's a towel)", "I like a trip to the beach"]
  8:
    right: ["Congratulations, Anders!", "No more clues needed: Anders got it! 🎉", "That's right Anders, it's a towel."]
    wrong: ["Sorry Anders, that's not right.", "Well done, Karin!", "No congratulations for Anders.", "Your turn, Anders."]
too_few_seats:
  2:
    right:
      - "Reminder: Glasshouse Gallery."
      - "Hi Håkan! Don't forget that the bowling match on Monday 25 August at 19:15 is at the Glasshouse Gallery."
    wrong:
      - "It's no longer at Glasshouse Gallery."
      - "See you at Glasshouse Gallery on Monday 1 September."
      - "It has moved from Glasshouse Gallery to Orpheum Hall."
  6:
    right:
      - "Six of you won't fit in a Premium. Van?"
      - "Reminders sent, no problems there. I haven't booked the cab: a Premium takes up to 4 passengers and you are 6. Only a Van is big enough."
      - "Your group is too large for that car. What would you like to do?"
    wrong:
      - "The Premium cab isn't too small, so it's booked."
      - "Reminders sent and the Premium cab is booked. Anything else?"
      - "No Premium cab is available then. Shall I try later?"
