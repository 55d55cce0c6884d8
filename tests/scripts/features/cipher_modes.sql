-- AES follows block_encryption_mode.
SET block_encryption_mode = 'aes-256-cbc', @iv = REPEAT('i', 16), @plain = REPEAT('abc', 7);
SELECT HEX(AES_ENCRYPT(@plain, 'key', @iv)), AES_DECRYPT(AES_ENCRYPT(@plain, 'key', @iv), 'key', @iv) = @plain;
-- => 4FF50E797108F909E8B470190C02A77B04FFA2630E04BA9D43B671F07F1A7824 | 1
SELECT AES_ENCRYPT(@plain, 'key');
-- !! 1582
SELECT AES_ENCRYPT(@plain, 'key', 'short');
-- !! 1882
SET block_encryption_mode = 'aes-192-cfb1';
SELECT HEX(AES_ENCRYPT(@plain, 'key', @iv)), AES_DECRYPT(AES_ENCRYPT(@plain, 'key', @iv), 'key', @iv) = @plain;
-- => F5215151D9DFA48E8D52FE0C4022EACCE988211A28 | 1
SET block_encryption_mode = 'aes-128-cfb8';
SELECT HEX(AES_ENCRYPT(@plain, 'key', @iv)), AES_DECRYPT(AES_ENCRYPT(@plain, 'key', @iv), 'key', @iv) = @plain;
-- => B1ED5CF39AAD290632CCD3AF27447F0B2D73A910A8 | 1
SET block_encryption_mode = 'aes-128-cfb128';
SELECT HEX(AES_ENCRYPT(@plain, 'key', @iv)), AES_DECRYPT(AES_ENCRYPT(@plain, 'key', @iv), 'key', @iv) = @plain;
-- => B17C1ED3B9AFE8ED09934223066516A89AE0C521EF | 1
SET block_encryption_mode = 'aes-128-ofb';
SELECT HEX(AES_ENCRYPT(@plain, 'key', @iv)), AES_DECRYPT(AES_ENCRYPT(@plain, 'key', @iv), 'key', @iv) = @plain;
-- => B17C1ED3B9AFE8ED09934223066516A8DA1D5C286E | 1
SET block_encryption_mode = 'des';
-- !! 1231
