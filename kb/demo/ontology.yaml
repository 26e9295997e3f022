# What the demo learns from the opening paragraphs of Wikipedia's vital articles.
categories:
  place: {}
  country:
    parents: [place]
    overlaps: [island, city]
    seeds: [Italy, Mexico, Nigeria, Vietnam, Norway, Argentina, Iran, Ethiopia, Hungary, Indonesia, Chile, Morocco]
  city:
    parents: [place]
    seeds: [Rome, Lisbon, Seoul, Lagos, Istanbul, Amsterdam, Jakarta, Prague, Dhaka, Montreal, Athens, Baghdad]
  river:
    parents: [place]
    seeds: [Yangtze, Indus River, Tigris, Orinoco, Elbe, Dnieper, Congo River, Niger River, Loire, Yellow River]
  island:
    parents: [place]
    seeds: [Borneo, Sicily, Sumatra, Crete, Tasmania, Honshu, Sardinia, Luzon, Hispaniola, Corsica]
  lake:
    parents: [place]
    seeds: [Lake Baikal, Lake Victoria, Lake Superior, Lake Titicaca, Lake Tanganyika, Lake Huron, Lake Chad]

  person:
    names: [person, politician, statesman, leader, king, emperor]
    seeds: [Mahatma Gandhi, Simón Bolívar, Otto von Bismarck, Cleopatra, Genghis Khan, Muhammad Ali, Pelé, Ferdinand Magellan]
  writer:
    parents: [person]
    names: [writer, author, novelist, poet]
    overlaps: [philosopher, scientist, painter, composer, filmmaker]
    seeds: [Franz Kafka, Emily Dickinson, Anton Chekhov, Jorge Luis Borges, Ernest Hemingway, Pablo Neruda, Marcel Proust, Fyodor Dostoevsky, Toni Morrison, Henrik Ibsen]
  philosopher:
    parents: [person]
    overlaps: [scientist]
    seeds: [Confucius, René Descartes, Arthur Schopenhauer, Søren Kierkegaard, Epicurus, John Stuart Mill, Hannah Arendt, Bertrand Russell, Jean-Paul Sartre, Heraclitus]
  scientist:
    parents: [person]
    names: [scientist, physicist, chemist, biologist, mathematician]
    seeds: [Dmitri Mendeleev, Gregor Mendel, Richard Feynman, Enrico Fermi, Leonhard Euler, Rosalind Franklin, James Clerk Maxwell, Alan Turing, Linus Pauling, Edwin Hubble]
  painter:
    parents: [person]
    seeds: [Rembrandt, Claude Monet, Vincent van Gogh, Frida Kahlo, Caravaggio, Paul Cézanne, Francisco Goya, Titian, Jackson Pollock, Johannes Vermeer]
  composer:
    parents: [person]
    seeds: [Johann Sebastian Bach, Giuseppe Verdi, Antonio Vivaldi, Gustav Mahler, Maurice Ravel, Robert Schumann, Béla Bartók, Giacomo Puccini, Jean Sibelius, Hector Berlioz]
  filmmaker:
    parents: [person]
    names: [filmmaker, film director]
    seeds: [Alfred Hitchcock, Akira Kurosawa, Stanley Kubrick, Federico Fellini, Ingmar Bergman, Steven Spielberg, Satyajit Ray, Martin Scorsese]

  novel:
    seeds: [War and Peace, Moby-Dick, Don Quixote, Pride and Prejudice, Madame Bovary, Crime and Punishment, Frankenstein, Anna Karenina]
  language:
    seeds: [Spanish, Swahili, Sanskrit, Portuguese, Bengali, Tamil, Amharic, Hebrew, Latin, Urdu]
  sport:
    seeds: [tennis, badminton, cricket, fencing, water polo, table tennis, judo, handball, archery, volleyball]
  musicalInstrument:
    names: [musical instrument, instrument]
    seeds: [violin, trumpet, sitar, harpsichord, clarinet, accordion, lute, bassoon, xylophone, guitar]

  chemicalElement:
    names: [chemical element]
    seeds: [iron, neon, sulfur, silicon, cobalt, iodine, lithium, platinum, phosphorus, argon]
  disease:
    names: [disease, disorder, infection]
    seeds: [malaria, rabies, polio, tetanus, leukemia, epilepsy, dengue fever, yellow fever, schizophrenia, hepatitis]
  animal:
    seeds: [lobster, squid, bee, turtle, toad, beetle, tuna, earthworm, starfish, scorpion]
  bird:
    parents: [animal]
    seeds: [ostrich, hummingbird, flamingo, heron, woodpecker, pelican, owl, parrot, stork, kingfisher]
  mammal:
    parents: [animal]
    seeds: [leopard, gorilla, camel, otter, zebra, kangaroo, hedgehog, bison, dolphin, squirrel]
  plant:
    names: [plant, tree]
    seeds: [oak, bamboo, maize, cassava, barley, orchid, eucalyptus, cactus, tobacco, birch]

relations:
  cityInCountry:
    domain: city
    range: country
    phrase: "{subject} is a city in {object}"
    functional: true
    seeds: [[Lagos, Nigeria], [Istanbul, Turkey], [Naples, Italy], [Guadalajara, Mexico], [Hamburg, Germany], [Kyoto, Japan], [Marseille, France], [Casablanca, Morocco], [Lahore, Pakistan], [Alexandria, Egypt]]
  capitalOf:
    domain: city
    range: country
    phrase: "{subject} is the capital of {object}"
    functional: true
    inverse_functional: true
    seeds: [[Rome, Italy], [Lisbon, Portugal], [Oslo, Norway], [Hanoi, Vietnam], [Tehran, Iran], [Budapest, Hungary], [Dhaka, Bangladesh], [Addis Ababa, Ethiopia], [Santiago, Chile], [Baghdad, Iraq]]
  borders:
    domain: country
    range: country
    phrase: "{subject} borders {object}"
    symmetric: true
    irreflexive: true
    seeds: [[Chile, Bolivia], [Hungary, Romania], [Vietnam, Cambodia], [Nigeria, Cameroon], [Iran, Afghanistan], [Mexico, Guatemala], [Norway, Finland], [Ethiopia, Somalia], [Morocco, Algeria], [Italy, Slovenia]]
  flowsThrough:
    domain: river
    range: country
    phrase: "{subject} flows through {object}"
    seeds: [[Tigris, Iraq], [Indus River, Pakistan], [Elbe, Germany], [Dnieper, Ukraine], [Orinoco, Venezuela], [Niger River, Mali], [Loire, France], [Yangtze, China]]
  wrote:
    domain: writer
    range: novel
    phrase: "{object} is a novel by {subject}"
    inverse_functional: true
    seeds: [[Leo Tolstoy, War and Peace], [Herman Melville, Moby-Dick], [Jane Austen, Pride and Prejudice], [Gustave Flaubert, Madame Bovary], [Fyodor Dostoevsky, Crime and Punishment], [Mary Shelley, Frankenstein]]
  officialLanguage:
    domain: country
    range: language
    phrase: "{object} is an official language of {subject}"
    seeds: [[Mexico, Spanish], [Tanzania, Swahili], [Angola, Portuguese], [Bangladesh, Bengali], [Ethiopia, Amharic], [Israel, Hebrew], [Pakistan, Urdu], [Sri Lanka, Tamil]]
