-- GROUP BY may name, by position, a correlated subquery of the select list.
CREATE TABLE shop (id INT PRIMARY KEY, name VARCHAR(20), size INT);
CREATE TABLE sale (id INT PRIMARY KEY, shop_id INT, cents INT, KEY (shop_id));
INSERT INTO shop VALUES (1, 'north', 10), (2, 'south', 600), (3, 'west', 5);
INSERT INTO sale VALUES (1, 1, 500), (2, 1, 100), (3, 2, 700);
SELECT (SELECT u.size FROM shop u WHERE u.id = sale.shop_id) AS size, COUNT(*) AS n FROM shop JOIN sale ON shop.id = sale.shop_id GROUP BY 1 ORDER BY 1;
-- => 10 | 2
-- => 600 | 1
SELECT shop.id, EXISTS (SELECT 1 FROM sale u WHERE u.shop_id = sale.shop_id LIMIT 1) AS sold, COUNT(sale.id) AS n FROM shop LEFT JOIN sale ON shop.id = sale.shop_id GROUP BY shop.id, 2 ORDER BY shop.id;
-- => 1 | 1 | 2
-- => 2 | 1 | 1
-- => 3 | 0 | 0

-- It may name any expression by position or alias. A column wins over an alias of its name.
SELECT cents > 400 AS large, COUNT(*) FROM sale GROUP BY 1 ORDER BY 1;
-- => 0 | 1
-- => 1 | 2
SELECT (SELECT name FROM shop WHERE shop.id = shop_id) AS place, SUM(cents) FROM sale GROUP BY place ORDER BY 2 DESC;
-- => south | 700
-- => north | 600
SELECT shop_id IN (SELECT id FROM shop WHERE size > 100) AS big, MAX(cents) FROM sale GROUP BY big HAVING big = 0;
-- => 0 | 500
SELECT id % 2 AS id, COUNT(*) FROM sale GROUP BY id ORDER BY 1;
-- => 0 | 1
-- => 1 | 1
-- => 1 | 1
SELECT s.*, COUNT(*) FROM shop s JOIN sale ON s.id = shop_id GROUP BY 1 ORDER BY 4;
-- => 2 | south | 600 | 1
-- => 1 | north | 10 | 2
SELECT 7, COUNT(*) FROM sale GROUP BY 1;
-- => 7 | 3
-- It may not name an aggregate, a window or a position that is not there, nor leave a column ungrouped.
SELECT shop_id, COUNT(*) FROM sale GROUP BY 2;
-- !! 1056
SELECT RANK() OVER () FROM sale GROUP BY 1;
-- !! 1056
SELECT shop_id FROM sale GROUP BY 2;
-- !! 1054
SELECT shop_id, cents FROM sale GROUP BY 1;
-- !! 1055
SELECT shop_id, COUNT(*) FROM sale;
-- !! 1140
