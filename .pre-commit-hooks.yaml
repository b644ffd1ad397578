- id: rhachet-hooks-check
  name: rhachet hooks check
  description: Fail when a coding agent's hooks have drifted from the roles.
  entry: rhachet hooks check
  language: python
  pass_filenames: false
  always_run: true
