-- Columns of the sets that the SQL library lacks store, compare and sort as MySQL's do.
CREATE TABLE word (
  id INT PRIMARY KEY, pl VARCHAR(4) CHARSET latin2, ru VARCHAR(4) CHARSET koi8r, zh VARCHAR(4) CHARSET gbk,
  ja VARCHAR(4) CHARSET sjis, uni VARCHAR(4) CHARSET ucs2 COLLATE ucs2_unicode_ci, UNIQUE (ru), KEY (pl), KEY (zh)
);
INSERT INTO word VALUES (1, 'żuk', 'ёж', '中', 'ん', 'Fuß'), (2, 'Łan', 'Яма', '啊', 'あ', 'é'), (3, 'zero', 'бор', '波', 'A', 'Z');
SELECT HEX(pl), HEX(ru), HEX(zh), HEX(ja), HEX(uni) FROM word ORDER BY id;
-- => BF756B | A3D6 | D6D0 | 82F1 | 0046007500DF
-- => A3616E | F1CDC1 | B0A1 | 82A0 | 00E9
-- => 7A65726F | C2CFD2 | B2A8 | 41 | 005A
SELECT GROUP_CONCAT(id ORDER BY pl), GROUP_CONCAT(id ORDER BY ru), GROUP_CONCAT(id ORDER BY zh), GROUP_CONCAT(id ORDER BY ja) FROM word;
-- => 2,3,1 | 3,1,2 | 2,3,1 | 3,2,1
SELECT id FROM word WHERE pl = 'ŻUK' AND uni = 'fuss';
-- => 1
INSERT INTO word (id, ru) VALUES (4, 'ЯМА');
-- !! 1062
INSERT INTO word (id, pl) VALUES (4, 'я');
-- !! 1366
ALTER TABLE word CONVERT TO CHARACTER SET utf8mb4;
SELECT pl, ru, zh, ja FROM word WHERE id = 2;
-- => Łan | Яма | 啊 | あ
