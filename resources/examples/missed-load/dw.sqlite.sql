CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, city TEXT, location TEXT);
INSERT INTO customer VALUES
    (7, 'Harbour Foods', 'Kochi', 'Fort'),
    (12, 'Deccan Motors', 'Nashik', 'Sadar'),
    (40, 'Malabar Tea', 'Kannur', 'Thana'),
    (44, 'Konkan Salt', 'Panaji', 'Altinho'),
    (45, 'Nilgiri Paper', 'Ooty', 'Fern Hill');
