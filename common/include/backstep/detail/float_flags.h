/* pkg-config has the compiler read this first. Its Cflags may not change how code is generated, so this stops
 * a build whose arithmetic would differ from that of other machines. */
#if !defined(BACKSTEP_HAS_FLOAT_FLAGS) && (defined(__FAST_MATH__) || defined(__FMA__) || !defined(__x86_64__))
#error \
    "This build would desync. End the compiler's flags with: pkg-config --variable=float_flags backstep-physics"
#endif
