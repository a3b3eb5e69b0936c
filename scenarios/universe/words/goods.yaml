# Brands come in near pairs on purpose. No product's name holds another's.
brands: [Norvik, Norvika, Halden, Haldane, Tessaro, Tesoro, Brindle, Brindell, Okapi, Quill]
lines: [Classic, Compact, Studio, Everyday]
colours: [black, white, green, navy, red, yellow]
# The name and values of a product's second option, and the items that have it, with typical prices.
ranges:
  - option: size
    values: [small, medium, large]
    items: {Rain Jacket: 80, Wool Jumper: 65, Cycling Helmet: 55, Backpack: 60, Apron: 20, Dressing Gown: 45, Gardening Gloves: 14, Suitcase: 120, Dog Bed: 50, Sun Hat: 22, Plant Pot: 16, Laundry Basket: 25, Picnic Blanket: 35, Wall Clock: 30, Frying Pan: 40, Teapot: 28, Cool Box: 48, Door Mat: 18, Umbrella: 24, Yoga Mat: 32}
  - option: material
    values: [steel, bamboo, plastic]
    items: {Desk Lamp: 45, Lunch Box: 18, Water Bottle: 20, Laptop Stand: 42, Spice Rack: 26, Serving Tray: 24, Bread Bin: 34, Coat Hook: 12, Picture Frame: 15, Kitchen Scale: 27, Watering Can: 21, Shoe Rack: 44, Salad Bowl: 23, Pepper Mill: 25, Book Stand: 19}
  - option: power
    values: [battery, mains, rechargeable]
    items: {Radio: 55, Milk Frother: 28, Desk Fan: 36, Alarm Clock: 22, Speaker: 70, Hand Mixer: 38, Lantern: 30, Hair Trimmer: 42, Label Printer: 58, Air Pump: 33}
codes: [WELCOME, SPRING, LOYAL, WEEKEND, HOMELY, THANKS]
buildings: [Linden, Harbour, Foundry, Orchard, Beacon, Granary, Willow, Observatory, Printworks, Heron, Cloister, Vineyard, Amber, Birch, Cedar, Compass, Falcon, Garnet, Hazel, Ivory, Jubilee, Kestrel, Laurel, Magnolia, Nightingale, Opal, Poplar, Quarry, Rowan, Sorrel]
building_kinds: [Court, Lodge, Yard, Mews, Wharf, Heights, Gardens, Place, Point, Corner, Gate, Mansions]
furnishing: [Furnished, Unfurnished]
floors: [Ground floor, Upper floors, Top floor]
pets: [Pets allowed, No pets]
leases: [6 months, 1 year, 2 years]
amenities: [Balcony, Parking, Lift, Dishwasher, Garden, Bike storage]
