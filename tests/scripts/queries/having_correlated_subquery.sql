-- A subquery in HAVING sees the grouping column of its outer query, whether or not the select list has it.
CREATE TABLE shop (id INT PRIMARY KEY, name VARCHAR(20), size INT);
CREATE TABLE sale (id INT PRIMARY KEY, shop_id INT, cents INT, KEY (shop_id));
INSERT INTO shop VALUES (1, 'north', 10), (2, 'south', 600), (3, 'west', 5);
INSERT INTO sale VALUES (1, 1, 500), (2, 1, 100), (3, 2, 700);
SELECT shop.name FROM shop LEFT JOIN sale ON shop.id = sale.shop_id GROUP BY shop.id HAVING COUNT(sale.id) = (SELECT COUNT(*) FROM sale u WHERE u.cents > 400 AND u.shop_id = shop.id) ORDER BY 1;
-- => south
-- => west
SELECT shop.name, shop.id FROM shop LEFT JOIN sale ON shop.id = sale.shop_id GROUP BY shop.id HAVING COUNT(sale.id) = (SELECT COUNT(*) FROM sale u WHERE u.cents > 400 AND u.shop_id = shop.id) ORDER BY 1;
-- => south | 2
-- => west | 3

-- It sees them from any depth, and also the outer query's aggregates.
SELECT shop_id FROM sale GROUP BY shop_id HAVING EXISTS (SELECT 1 FROM shop WHERE size > 100 AND id IN (SELECT u.shop_id FROM sale u WHERE u.shop_id = sale.shop_id));
-- => 2
SELECT shop_id FROM sale GROUP BY shop_id HAVING EXISTS (SELECT 1 FROM shop WHERE size = SUM(sale.cents));
-- => 1
SELECT shop_id, (SELECT COUNT(*) FROM shop WHERE size < MIN(sale.cents)) FROM sale GROUP BY shop_id ORDER BY 1;
-- => 1 | 2
-- => 2 | 3
SELECT shop_id FROM sale GROUP BY shop_id ORDER BY (SELECT size FROM shop WHERE id = shop_id) DESC;
-- => 2
-- => 1
SELECT shop_id FROM sale GROUP BY shop_id HAVING SUM(cents) >= ALL (SELECT SUM(cents) FROM sale GROUP BY shop_id);
-- => 2
-- A subquery's own HAVING sees the outer row, and an aggregate of outer columns alone belongs to the outer query.
SELECT name FROM shop WHERE EXISTS (SELECT 1 FROM sale GROUP BY shop_id HAVING COUNT(*) = shop.id) ORDER BY id;
-- => north
-- => south
SELECT (SELECT MAX(shop.size)) FROM shop;
-- => 600
