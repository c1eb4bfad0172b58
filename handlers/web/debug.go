package web

func (s *site) debugRoutes() {}
