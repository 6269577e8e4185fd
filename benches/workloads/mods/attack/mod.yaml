depends: [scramble]
