package web

func (s *site) dataRoutes() {}
