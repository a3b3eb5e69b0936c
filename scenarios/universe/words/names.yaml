# A name outside the Latin script is written NATIVE/Latin. Surnames are those that do not change with gender.
British:
  place: Leeds, United Kingdom, 44
  Female: Alice Bethany Charlotte Eleanor Fiona Harriet Imogen Joanna Megan Naomi Phoebe Rachel Tessa
  Male: Alastair Callum Duncan Edward Gareth Hugh Ian Kieran Lewis Nathan Oliver Rhys Toby
  last: Ashworth Barlow Clegg Dawson Ellison Fairley Garside Holroyd Ingham Kershaw Lockwood Metcalfe Naylor Ogden Pickard Rushton Sutcliffe Thackray
Portuguese:
  place: Porto, Portugal, 351
  Female: Beatriz Carolina Catarina Filipa Inês Joana Leonor Mafalda Margarida Matilde Raquel Sónia Teresa
  Male: Afonso Bernardo Diogo Duarte Gonçalo Henrique João Martim Nuno Rui Simão Tiago Vasco
  last: Almeida Azevedo Barbosa Carvalho Coelho Fonseca Guimarães Lacerda Macedo Magalhães Moreira Nogueira Pacheco Queirós Sampaio Teixeira Valente Vieira
German:
  place: Leipzig, Germany, 49
  Female: Annika Birgit Dörte Franziska Greta Heike Johanna Katrin Lena Maike Svenja Ulrike Wiebke
  Male: Ansgar Bastian Dietmar Florian Hannes Jörg Konrad Lukas Matthias Niklas Rainer Tobias Uwe
  last: Albrecht Böttcher Brandt Dreyer Eckert Fröhlich Hartung Jäger Kessler Lindner Möller Neumann Pfeiffer Reuter Schubert Thiele Vogt Winkler
Swedish:
  place: Malmö, Sweden, 46
  Female: Agneta Astrid Ebba Elin Frida Ingrid Karin Linnéa Maja Saga Sigrid Tove Ylva
  Male: Anders Arvid Björn Einar Gustav Håkan Isak Joakim Lasse Mikael Nils Sixten Viggo
  last: Åberg Bergström Cederholm Dahlgren Ekdahl Forsberg Granlund Hedlund Isaksson Jönsson Lindqvist Malmgren Nyström Öhman Rosén Sjöberg Wallin Westin
Spanish:
  place: Valencia, Spain, 34
  Female: Amparo Begoña Carmen Elvira Irene Lucía Marisol Nuria Paloma Pilar Rocío Silvia Ximena
  Male: Álvaro Andrés Borja Emilio Gonzalo Iñigo Javier Joaquín Mateo Pablo Ramón Sergio Vicente
  last: Aguilar Beltrán Cabrera Domínguez Escrivá Ferrer Gallardo Herrero Ibáñez Lozano Montero Navarro Ortega Peña Quintana Roldán Soler Zamora
French:
  place: Lyon, France, 33
  Female: Amélie Aurélie Camille Chloé Delphine Élodie Hélène Juliette Manon Noémie Océane Solène Sylvie
  Male: Antoine Baptiste Benoît Cédric Étienne Fabrice Gaël Jérôme Loïc Mathieu Rémi Thibault Yann
  last: Aubert Besson Chevalier Delorme Fournier Gauthier Joubert Lacroix Lefèvre Marchand Morel Perrin Renaud Rivière Roussel Tessier Vasseur Vidal
Polish:
  place: Kraków, Poland, 48
  Female: Agnieszka Bożena Dorota Ewelina Grażyna Halina Iwona Jadwiga Kinga Marzena Renata Weronika Zofia
  Male: Andrzej Bartosz Czesław Dariusz Grzegorz Jacek Krzysztof Leszek Maciej Paweł Ryszard Tomasz Wojciech
  last: Adamczyk Baran Cieślak Dudek Gajda Kaczmarek Kowalczyk Król Kubiak Mazur Nowak Pawlak Sikora Sobczak Szewczyk Wójcik Woźniak Zając
Nigerian:
  place: Lagos, Nigeria, 234
  Female: Abimbola Adaeze Amaka Bisola Chiamaka Ebele Folake Funmi Halima Ifeoma Ngozi Temitope Yetunde
  Male: Adebayo Babatunde Chidi Chinedu Dayo Emeka Femi Ikenna Kayode Musa Obinna Segun Tunde
  last: Abubakar Adeyemi Afolabi Akande Balogun Chukwu Danjuma Ezeani Fashola Igwe Lawal Nwosu Obaseki Odukoya Okafor Okonkwo Oyelaran Uzoma
Indian:
  place: Pune, India, 91
  Female: Aditi Ananya Deepa Gauri Ishita Kavya Madhuri Meera Nandini Pooja Radhika Shreya Vaishali
  Male: Abhay Aniket Arjun Chetan Girish Harsh Kiran Manoj Nikhil Pranav Rohan Sameer Vikram
  last: Apte Bhosale Chavan Deshmukh Gokhale Iyer Jadhav Joshi Kulkarni Limaye Menon Naik Patil Phadke Ranade Sathe Shinde Thakur
Italian:
  place: Turin, Italy, 39
  Female: Alessia Benedetta Chiara Donatella Federica Giulia Ilaria Ludovica Martina Ornella Paola Roberta Valeria
  Male: Alberto Corrado Davide Enrico Fabrizio Giacomo Lorenzo Massimo Niccolò Pietro Riccardo Stefano Umberto
  last: Barbero Bellini Cattaneo Donati Esposito Ferrero Galli Lombardi Mancini Moretti Olivero Parisi Rinaldi Santoro Testa Valenti Vitale Zanetti
Greek:
  place: Thessaloniki, Greece, 30
  Female: Ελένη/Eleni Δήμητρα/Dimitra Κατερίνα/Katerina Φωτεινή/Foteini
  Male: Νίκος/Nikos Γιώργος/Giorgos Στέλιος/Stelios Θανάσης/Thanasis
  last: Γεωργίου/Georgiou Οικονόμου/Oikonomou Βασιλείου/Vasileiou Αντωνίου/Antoniou Ιωάννου/Ioannou
Ukrainian:
  place: Lviv, Ukraine, 380
  Female: Оксана/Oksana Ірина/Iryna Соломія/Solomiia Дарина/Daryna
  Male: Тарас/Taras Богдан/Bohdan Остап/Ostap Назар/Nazar
  last: Коваленко/Kovalenko Бондар/Bondar Мельник/Melnyk Ткачук/Tkachuk Савченко/Savchenko
Japanese:
  place: Sapporo, Japan, 81
  Female: 美咲/Misaki 陽子/Yoko 彩花/Ayaka 千尋/Chihiro
  Male: 健太/Kenta 大輔/Daisuke 翔太/Shota 直樹/Naoki
  last: 佐藤/Sato 高橋/Takahashi 中村/Nakamura 小林/Kobayashi 松本/Matsumoto
Korean:
  place: Busan, South Korea, 82
  Female: 서연/Seoyeon 지우/Jiwoo 수빈/Subin 하은/Haeun
  Male: 민준/Minjun 도윤/Doyun 현우/Hyunwoo 지훈/Jihoon
  last: 김/Kim 최/Choi 정/Jung 강/Kang 윤/Yoon
Jordanian:
  place: Amman, Jordan, 962
  Female: ليلى/Layla سلمى/Salma رنا/Rana هدى/Huda
  Male: عمر/Omar يوسف/Yousef طارق/Tariq سامي/Sami
  last: حداد/Haddad منصور/Mansour خوري/Khoury ناصر/Nasser صالح/Saleh
Nepali:
  place: Pokhara, Nepal, 977
  Female: सरिता/Sarita अनिता/Anita सुनिता/Sunita कमला/Kamala
  Male: विकास/Bikash सुरेश/Suresh दीपक/Dipak रमेश/Ramesh
  last: थापा/Thapa गुरुङ/Gurung श्रेष्ठ/Shrestha अधिकारी/Adhikari कार्की/Karki
