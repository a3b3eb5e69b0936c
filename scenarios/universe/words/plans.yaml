# Kinds of calendar event. `slots` are starts on weekdays and `weekend` on Saturdays and Sundays; none can overlap.
- tag: Work
  slots: ["09:00", "10:30", "14:00", "16:00"]
  chance: 0.32
  minutes: [30, 45, 60, 90]
  circle: colleague
  most_guests: 4
  place: office
  titles: ["{project} review", "{project} planning", "{project} check-in", "{project} budget talk", "{project} workshop", "{project} handover"]
  notes: ["Go through what is still open.", "Agree on the next milestone.", "Bring the latest figures.", "Decide what to drop."]
- tag: Social
  slots: ["12:30"]
  chance: 0.25
  minutes: [45, 60]
  circle: friend
  most_guests: 2
  place: cafe
  titles: [Lunch, Quick lunch, Coffee and a sandwich]
  notes: ["A proper catch-up.", "My turn to pay.", "Sit outside if it is dry."]
- tag: Social
  slots: ["19:00"]
  weekend: ["19:00"]
  chance: 0.3
  minutes: [90, 120, 150]
  circle: friend
  most_guests: 3
  place: restaurant
  titles: [Dinner, Supper with friends, Tasting menu, Drinks and small plates]
  notes: ["The table is booked.", "Try the new menu.", "Long overdue."]
- tag: Club
  slots: ["17:45"]
  weekend: ["09:30"]
  chance: 0.2
  minutes: [60, 75]
  circle: club
  most_guests: 4
  place: clubhouse
  titles: ["{session}", "{session} for newcomers", Club committee]
  notes: ["Arrive a little early.", "Bring water.", "Subscriptions are due."]
- tag: Family
  weekend: ["14:30"]
  chance: 0.55
  minutes: [90, 120, 180]
  circle: family
  most_guests: 3
  place: venue
  titles: [Matinee, Family outing, Exhibition visit, Afternoon concert]
  notes: ["Tickets are at the door.", "Cake afterwards.", "Meet by the entrance."]
- tag: Health
  slots: ["08:00"]
  chance: 0.07
  minutes: [30, 45]
  circle: carer
  most_guests: 1
  place: clinic
  titles: [Check-up, Follow-up appointment]
  notes: ["Bring the insurance card.", "Fill in the form first."]
