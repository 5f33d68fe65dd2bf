# Kattis runs PyPy. CPython is slower, and more often installed.
python3:
  compile: 'python3 -m py_compile {files}'
  run: 'python3 "{mainfile}"'
