CREATE TABLE dim_customer (
    customer_key INTEGER PRIMARY KEY, customer_id TEXT NOT NULL, city TEXT,
    valid_from DATE NOT NULL, valid_to DATE, UNIQUE (customer_id, valid_from));
INSERT INTO dim_customer VALUES
    (1, 'C1', 'Oslo', '2023-01-01', '2024-03-01'),
    (2, 'C2', 'Porto', '2023-05-01', '2024-06-01'),
    (3, 'C1', 'Bergen', '2024-03-01', '2024-08-15'),
    (4, 'C3', 'Graz', '2024-05-01', NULL),
    (5, 'C2', 'Lisbon', '2024-06-01', NULL),
    (6, 'C1', 'Oslo', '2024-08-15', NULL);
