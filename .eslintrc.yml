# For the report's scripts, in the form that Debian's ESLint 6 reads.
root: true
extends: eslint:recommended
env:
  browser: true
  es2020: true
parserOptions:
  ecmaVersion: 2020
rules:
  eqeqeq: error
  no-implicit-globals: error
  no-shadow: error
  no-var: error
  prefer-const: error
  strict: [error, global]

  # Users' text must never be parsed as markup or code.
  no-eval: error
  no-implied-eval: error
  no-new-func: error
  no-restricted-properties:
    - error
    - property: innerHTML
    - property: outerHTML
    - property: insertAdjacentHTML
    - { object: document, property: write }
