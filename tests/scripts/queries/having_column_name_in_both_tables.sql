-- An aggregate in HAVING may read a qualified column whose name the other table of the join also has (here id).
CREATE TABLE shop (id INT PRIMARY KEY, name VARCHAR(20), size INT);
CREATE TABLE sale (id INT PRIMARY KEY, shop_id INT, cents INT, KEY (shop_id));
INSERT INTO shop VALUES (1, 'north', 10), (2, 'south', 600), (3, 'west', 5);
INSERT INTO sale VALUES (1, 1, 500), (2, 1, 100), (3, 2, 700);
SELECT u.id FROM shop u LEFT JOIN sale v ON u.id = v.shop_id GROUP BY u.id HAVING SUM(v.cents + v.id) >= 700;
-- => 2
SELECT u.id FROM shop u LEFT JOIN sale v ON u.id = v.shop_id GROUP BY u.id HAVING COUNT(CASE WHEN v.cents > u.size THEN v.id END) >= 2;
-- => 1
SELECT shop.id, SUM(sale.cents) AS total, COUNT(sale.id) AS n FROM shop LEFT JOIN sale ON shop.id = sale.shop_id GROUP BY shop.id HAVING SUM(sale.cents) > COUNT(sale.id) ORDER BY shop.id;
-- => 1 | 600 | 2
-- => 2 | 700 | 1

-- Aggregates of columns with one name stay apart, in the select list and in ORDER BY too.
SELECT u.id, MAX(u.id), MAX(v.id) FROM shop u JOIN sale v ON u.id = v.shop_id GROUP BY u.id HAVING MAX(v.id) > MAX(u.id) ORDER BY MIN(v.id) DESC;
-- => 2 | 2 | 3
-- => 1 | 1 | 2
SELECT a.shop_id FROM sale a JOIN sale b ON b.id > a.id GROUP BY a.shop_id HAVING SUM(a.cents) < SUM(b.cents);
-- => 1
-- A name in HAVING is a grouping column or one of the select list, and must not be ambiguous.
SELECT shop_id, SUM(cents) AS cents FROM sale GROUP BY shop_id HAVING cents > 650;
-- => 2 | 700
SELECT SUM(cents) FROM shop JOIN sale ON shop.id = shop_id GROUP BY shop.id HAVING id = 1;
-- => 600
SELECT shop_id FROM shop JOIN sale ON shop.id = shop_id GROUP BY shop_id HAVING SUM(id) > 0;
-- !! 1052
SELECT shop_id FROM sale GROUP BY shop_id HAVING cents > 0;
-- !! 1054
-- Without GROUP BY it filters the one group, or, without an aggregate, the rows.
SELECT COUNT(*) FROM sale HAVING MAX(cents) > 1000;
-- => (no rows)
SELECT cents * 2 AS twice FROM sale HAVING twice > 500 ORDER BY id;
-- => 1000
-- => 1400
