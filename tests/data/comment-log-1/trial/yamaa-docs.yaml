roles: [Statistician]
