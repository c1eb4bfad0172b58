package web

func (s *site) triggerRoutes() {}
