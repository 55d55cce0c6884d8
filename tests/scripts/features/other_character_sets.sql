-- Expressions and clients have more character sets than columns do.
SELECT HEX(CONVERT('Привет€' USING cp1251)), _koi8r x'F0D2C9', HEX(CONVERT('ő😀' USING ucs2)), _latin2 x'F5' = _latin2 x'D5';
-- => CFF0E8E2E5F288 | При | 0151003F | 1
CREATE TABLE pair (a VARCHAR(5) COLLATE utf8mb4_general_ci, b VARCHAR(5) COLLATE utf8mb4_unicode_ci);
SELECT * FROM pair WHERE a = b;
-- !! 1267
SET NAMES cp1251;
SELECT HEX(CONVERT('é' USING utf8mb4));
-- => D093C2A9
SET NAMES utf8mb4;
CREATE TABLE letter (body VARCHAR(5) CHARACTER SET big5);
-- !! 1235
