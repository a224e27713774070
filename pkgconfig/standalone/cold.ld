/* Linux maps the 64 KiB around each page that a program touches, so code that seldom runs still
 * takes memory while it lies between code that does. This moves it aside. A name that no longer
 * matches costs only memory. */
SECTIONS {
  .text.cold_libraries : {
    /* Wide text, character sets, translations and rare kinds of number. */
    *libc.a:vfw*.o(.text)
    *libc.a:strtof*.o(.text)
    *libc.a:strtold*.o(.text)
    *libc.a:printf_fphex.o(.text)
    *libc.a:w[fg]*ops.o(.text)
    *libc.a:gconv*.o(.text)
    *libc.a:loadmsgcat.o(.text)
    /* Old cipher modes, rare key types and derivations, key files, and TLS over UDP. */
    *libcrypto.a:*-mb-*.o(.text)
    *libcrypto.a:*-aesni-sha1-*.o(.text)
    *libcrypto.a:*-[bv][sp]aes-*.o(.text)
    *libcrypto.a:*-rsaz-*.o(.text)
    *libcrypto.a:*-ecp_nistp224.o(.text.*)
    *libcrypto.a:*-curve448.o(.text.*)
    *libcrypto.a:*-ffc_*.o(.text.*)
    *libcrypto.a:*-x942kdf.o(.text.*)
    *libcrypto.a:*-sskdf.o(.text.*)
    *libcrypto.a:*-kbkdf.o(.text.*)
    *libcrypto.a:*-kmac_*.o(.text.*)
    *libcrypto.a:*-ccm128.o(.text.*)
    *libcrypto.a:*-dh_[abckp]*.o(.text.*)
    *libcrypto.a:*-store_[lmr]*.o(.text.*)
    *libcrypto.a:*-file_store*.o(.text.*)
    *libcrypto.a:*-encode_key2*.o(.text.*)
    *libcrypto.a:*-pk7_*.o(.text.*)
    *libcrypto.a:*-p12_*.o(.text.*)
    *libcrypto.a:*-p5_*.o(.text.*)
    *libcrypto.a:*-pvkfmt.o(.text.*)
    *libssl.a:*_dtls.o(.text.*)
    *libssl.a:*d1*.o(.text.*)
  }
} INSERT AFTER .text;
