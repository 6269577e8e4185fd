/* Comes before every file of LuaJIT, and gives it a `pow` of our own.
 *
 * The JIT compiles x ^ 2 to x * x, while the interpreter calls the C library, whose result can differ in the last
 * bit. A game's hash would then depend on what had been compiled by when.
 */

#if defined(_WIN32)
/* The interpreter is built there without an assembler, so its calls cannot be renamed. */
#elif defined(__ASSEMBLER__)
#define pow tidemill_pow
#define _pow _tidemill_pow
#else
#define TIDEMILL_QUOTE(text) #text
#define TIDEMILL_SYMBOL(prefix, name) __asm__(TIDEMILL_QUOTE(prefix) name)

double pow(double x, double y) TIDEMILL_SYMBOL(__USER_LABEL_PREFIX__, "tidemill_pow");
double tidemill_library_pow(double x, double y) TIDEMILL_SYMBOL(__USER_LABEL_PREFIX__, "pow");

__attribute__((weak, visibility("hidden"))) double tidemill_pow(double x, double y) {
  return y == 2 ? x * x : tidemill_library_pow(x, y);
}
#endif
