CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, city TEXT, updated TIMESTAMP);
CREATE INDEX customer_by_time ON customer (updated);
INSERT INTO customer VALUES
    (1, 'Fjord Tools', 'Oslo', '2024-02-12 09:10:00'),
    (2, 'Tejo Ceramics', 'Lisbon', '2024-02-20 14:45:00'),
    (3, 'Alpen Glas', 'Graz', '2024-02-27 08:00:00'),
    (4, 'Baltic Linen', 'Riga', '2024-03-01 17:30:00');
