# One entry a universe. Employers and clubs are invented. No district's or street's name holds another's.
- nationality: British
  job: Landscape architect
  employer: Greyfold Studio
  colleagues: [Architect, Surveyor, Ecologist, Draughtsperson, Office coordinator]
  club: fell running club
  session: Hill session
  address: "{number} {street}"
  streets: [Alder Road, Bramley Lane, Cardigan Row, Dyer Street, Fenton Avenue, Holt Terrace, Kirk Close, Moor Drive, Otley Grove, Tanner Way]
  districts: [Headingley, Roundhay, Horsforth, Meanwood, Armley, Holbeck, Oakwood, Pudsey]
- nationality: Portuguese
  job: Marine biologist
  employer: Instituto Maresia
  colleagues: [Oceanographer, Lab technician, Data analyst, Research diver, Grants officer]
  club: rowing club
  session: River training
  address: "{street} {number}"
  streets: [Rua das Camélias, Rua do Farol, Avenida dos Plátanos, Travessa da Fonte, Rua dos Remos, Largo do Moinho, Rua da Maré, Rua das Gaivotas, Avenida do Cais, Rua do Pomar]
  districts: [Bonfim, Cedofeita, Paranhos, Ramalde, Campanhã, Massarelos, Aldoar, Miragaia]
- nationality: German
  job: Book editor
  employer: Federkiel Verlag
  colleagues: [Copy editor, Typesetter, Rights agent, Publicist, Cover designer]
  club: chamber choir
  session: Choir rehearsal
  address: "{street} {number}"
  streets: [Ahornweg, Brunnengasse, Druckerallee, Erlenring, Finkenweg, Gerberplatz, Lerchenufer, Mühlendamm, Setzergasse, Weidenallee]
  districts: [Plagwitz, Gohlis, Connewitz, Reudnitz, Lindenau, Schleußig, Eutritzsch, Stötteritz]
- nationality: Swedish
  job: Game producer
  employer: Norrsken Play
  colleagues: [Level designer, Programmer, Animator, Sound designer, Tester]
  club: climbing club
  session: Bouldering night
  address: "{street} {number}"
  streets: [Almgatan, Bryggvägen, Ekstigen, Fyrgatan, Hamnallén, Kvarnvägen, Lärkgatan, Repslagargatan, Sundsvägen, Tångstigen]
  districts: [Limhamn, Möllevången, Kirseberg, Hyllie, Sorgenfri, Slottsstaden, Oxie, Husie]
- nationality: Spanish
  job: Pastry chef
  employer: Obrador Azahar
  colleagues: [Baker, Chocolatier, Buyer, Catering planner, Food stylist]
  club: cycling club
  session: Group ride
  address: "{street} {number}"
  streets: [Calle del Naranjo, Calle de la Seda, Avenida del Faro, Plaza del Horno, Calle del Arrozal, Paseo de las Palmas, Calle del Abanico, Camino de la Acequia, Calle del Laurel, Ronda del Molino]
  districts: [Ruzafa, Benimaclet, Cabanyal, Campanar, Patraix, Algirós, Malilla, Torrefiel]
- nationality: French
  job: Museum curator
  employer: Fondation Traboule
  colleagues: [Conservator, Registrar, Archivist, Exhibition designer, Educator]
  club: amateur theatre company
  session: Stage rehearsal
  address: "{number} {street}"
  streets: [rue des Tisseurs, quai des Saules, rue du Belvédère, avenue des Marronniers, place du Lavoir, rue de la Navette, cours des Bateliers, montée des Vignes, rue du Cadran, allée des Merles]
  districts: [Vaise, Gerland, Montchat, Perrache, Brotteaux, Monplaisir, Guillotière, Fourvière]
- nationality: Polish
  job: Bridge engineer
  employer: Przęsło Projekt
  colleagues: [Structural engineer, Geologist, Site inspector, Cost estimator, Modeller]
  club: chess club
  session: Chess evening
  address: "{street} {number}"
  streets: [Akacjowa, Bursztynowa, Cegielniana, Flisacka, Jaworowa, Kasztanowa, Miodowa, Rymarska, Solna, Wiklinowa]
  districts: [Kazimierz, Podgórze, Krowodrza, Bronowice, Dębniki, Czyżyny, Zwierzyniec, Grzegórzki]
- nationality: Nigerian
  job: Radio producer
  employer: Lagoon Wave Media
  colleagues: [Presenter, Sound engineer, Reporter, Scriptwriter, Booker]
  club: tennis club
  session: Doubles practice
  address: "{number} {street}"
  streets: [Almond Crescent, Baobab Street, Coral Road, Ferry Lane, Hibiscus Avenue, Iroko Close, Mangrove Drive, Palmwine Way, Sandbar Road, Tamarind Street]
  districts: [Yaba, Ikeja, Surulere, Lekki, Ikoyi, Gbagada, Apapa, Magodo]
- nationality: Indian
  job: Solar project planner
  employer: Suryakiran Grid
  colleagues: [Electrical engineer, Field supervisor, Procurement officer, Analyst, Permit specialist]
  club: trekking club
  session: Training hike
  address: "{number} {street}"
  streets: [Ashoka Path, Banyan Road, Champa Lane, Gulmohar Marg, Jasmine Road, Kadamba Path, Mogra Lane, Neem Marg, Parijat Road, Tekdi Lane]
  districts: [Kothrud, Aundh, Baner, Hadapsar, Kharadi, Wakad, Erandwane, Kondhwa]
- nationality: Italian
  job: Furniture designer
  employer: Officina Rovere
  colleagues: [Cabinetmaker, Upholsterer, Prototyper, Showroom host, Illustrator]
  club: photography club
  session: Photo walk
  address: "{street} {number}"
  streets: [Via dei Tigli, Corso delle Alpi, Via del Tornio, Piazza dei Noccioli, Via della Dora, Viale dei Gelsi, Via dei Portici, Strada del Colle, Via delle Rondini, Largo dei Fabbri]
  districts: [Vanchiglia, Crocetta, Lingotto, Cenisia, Parella, Mirafiori, Sassi, Cavoretto]
