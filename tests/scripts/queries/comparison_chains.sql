-- Comparisons group from the left, and IN, LIKE and BETWEEN bind more tightly.
SELECT 2 = 2 = 2, 3 > 2 > 1, 1 IS NULL = 0, 1 IN (1) = 1, 2 = 2 IN (1), 0 = 2 BETWEEN 0 AND 1, 1 BETWEEN 0 AND 2 = 1;
-- => 0 | 0 | 1 | 1 | 0 | 1 | 1
SELECT NOT 2 = 2 = 2, 0 = 'a' LIKE 'b', 0 = 1 NOT IN (1), 1 = 2 BETWEEN 1 AND 3 AND 0, 1 XOR 2 = 2 = 2;
-- => 1 | 1 | 1 | 0 | 1
SELECT CASE WHEN 2 = 2 = 1 THEN 5 = 5 = 5 END = 0 = 1, DATE '2020-01-01' + INTERVAL 1 DAY = '2020-01-02' = 1;
-- => 1 | 1
SELECT '2020-01-01' + INTERVAL 2 > 1 DAY, TIMESTAMPADD(DAY, 2 > 1, '2020-01-01'), TRIM(LEADING 1 = 1 FROM 12);
-- => 2020-01-02 | 2020-01-02 | 2
CREATE TABLE flag (a INT, b INT DEFAULT 4);
INSERT INTO flag VALUES (2, 0);
UPDATE flag SET b = a = 2 = 1, a = a = 2 = 2 WHERE a > 1 = 1;
SELECT a, b, DEFAULT(flag.b) FROM flag;
-- => 0 | 1 | 4
SELECT @text := _latin1'x' COLLATE latin1_bin, @day := DATE '2020-01-01' + INTERVAL 1 + 1 DAY;
-- => x | 2020-01-03
