CREATE TABLE public.customer (
    sk bigint NOT NULL,
    id bigint NOT NULL,
    name text,
    city text,
    updated timestamp without time zone
);
CREATE TABLE public.dim_customer (
    sk bigint NOT NULL,
    id bigint NOT NULL,
    city text,
    name text,
    valid_from timestamp without time zone NOT NULL,
    valid_to timestamp without time zone,
    last_seen timestamp without time zone
);
CREATE TABLE public.mapwright_marks (
    target_table text NOT NULL,
    source_key text NOT NULL,
    source text,
    mark text,
    incarnation text
);
INSERT INTO public.customer VALUES (1, 1, 'Ann', 'Pune', '2024-01-01 08:00:00');
INSERT INTO public.customer VALUES (2, 2, 'Bo', 'Kochi', '2024-01-09 08:00:00');
INSERT INTO public.customer VALUES (3, 3, 'Cy', 'Ooty', '2024-01-10 08:00:00');
INSERT INTO public.dim_customer VALUES (1, 1, 'Pune', 'Ann', '2024-01-01 08:00:00', NULL, '2024-01-01 08:00:00');
INSERT INTO public.dim_customer VALUES (2, 2, 'Kochi', 'Bo', '2024-01-09 08:00:00', NULL, '2024-01-09 08:00:00');
INSERT INTO public.dim_customer VALUES (3, 3, 'Ooty', 'Cy', '2024-01-10 08:00:00', NULL, '2024-01-10 08:00:00');
INSERT INTO public.mapwright_marks VALUES ('customer', '939c62fa933aa28dcefc0791231a5bcd', 'shop.customer, updated', '2024-01-10 08:00:00', '18777');
INSERT INTO public.mapwright_marks VALUES ('dim_customer', '939c62fa933aa28dcefc0791231a5bcd', 'shop.customer, updated', '2024-01-10 08:00:00', '18786');
ALTER TABLE ONLY public.customer
    ADD CONSTRAINT customer_id_key UNIQUE (id);
ALTER TABLE ONLY public.customer
    ADD CONSTRAINT customer_pkey PRIMARY KEY (sk);
ALTER TABLE ONLY public.dim_customer
    ADD CONSTRAINT dim_customer_id_valid_from_key UNIQUE (id, valid_from);
ALTER TABLE ONLY public.dim_customer
    ADD CONSTRAINT dim_customer_pkey PRIMARY KEY (sk);
ALTER TABLE ONLY public.mapwright_marks
    ADD CONSTRAINT mapwright_marks_pkey PRIMARY KEY (target_table, source_key);
UPDATE public.mapwright_marks SET incarnation = 'public.customer'::regclass::oid WHERE incarnation = '18777';
UPDATE public.mapwright_marks SET incarnation = 'public.dim_customer'::regclass::oid WHERE incarnation = '18786';
