-- What becomes of a value's type on its way through a function.
CREATE TABLE sample (z INT(4) ZEROFILL, f FLOAT, b BIT(4), t TIME, e ENUM('a', 'b'), u BIGINT UNSIGNED);
INSERT IGNORE INTO sample VALUES (7, 1.1, 5, 99990000, 1.7, 0x010000000000000000);
SELECT MIN(z), ANY_VALUE(z), MAX(z) + 0 FROM sample;
-- => 7 | 7 | 7
SELECT IFNULL(f, 0), @z := z, @b := b, FIRST_VALUE(z) OVER (), t, e, u FROM sample;
-- => 1.1 | 7 | 5 | 7 | 838:59:59 | a | 18446744073709551615
SELECT DATE_ADD('2020-02-28', INTERVAL 1 DAY) + 0, ('2020-02-28' + INTERVAL 1 HOUR) + 0, LEAST(DATE '2020-02-28', '2021-1-1') + 0;
-- => 20200229 | 20200228010000 | 20200228
SELECT CAST(-50000000000000000000 AS SIGNED);
-- => -9223372036854775808
SHOW WARNINGS;
-- => Warning | 1292 | Truncated incorrect DECIMAL value: '-50000000000000000000'
SELECT HEX(WEIGHT_STRING(_binary 'ab', 4, 1, 0x80));
-- => 61000000
-- Patterns that need backtracking.
SELECT 'ab' REGEXP 'a(?=b)', 'ab' REGEXP '(?<!a)b', 'noon' REGEXP '^(.)(.)\\2\\1$', REGEXP_INSTR('ééx', '(?<=é)x');
-- => 1 | 0 | 1 | 3
SELECT REGEXP_REPLACE('1234567', '(\\d)(?=(\\d{3})+$)', '$1,'), REGEXP_SUBSTR('é1 b2', '(?!é)\\w\\d');
-- => 1,234,567 | b2
SELECT CONCAT(REPEAT('a', 60), '!') REGEXP '^(?=a)(a+)+$';
-- !! 3699
-- Word boundaries know all letters, and $ matches before a last newline.
SELECT 'café noir' REGEXP 'caf\\b', 'un été' REGEXP '\\bété\\b', 'end\n' REGEXP 'end$', 'a\r\nb' REGEXP '^\\p{Lower}\\Rb$';
-- => 0 | 1 | 1 | 1
SELECT ADDTIME('01:00', '00:30') + 0, SUBTIME('2020-03-01 00:00:00', '1') + 0;
-- => 13000 | 20200229235959
SELECT TIME('2020-03-01' + INTERVAL 1 DAY), YEAR('0040-05-06' + INTERVAL 1 DAY), STR_TO_DATE('2 03:04', '%d %H:%i');
-- => 00:00:00 | 40 | NULL
SET sql_mode = '';
SELECT STR_TO_DATE('2 03:04', '%d %H:%i'), HEX(CONVERT(0x41FF42 USING utf8mb4));
-- => 51:04:00 | 41
