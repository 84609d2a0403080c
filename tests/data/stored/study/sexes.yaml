Female: F
Male: M
