package web

func (s *site) scheduleRoutes() {}
