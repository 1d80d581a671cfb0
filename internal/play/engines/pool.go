package engines

import "sync"

// running is a process that has been greeted.
type running struct {
	process *process
	dialogue
}

// pool holds the processes that no player is using.
type pool struct {
	sync.Mutex
	waiting map[string][]*running
}

var idle = pool{waiting: map[string][]*running{}}

func (o *pool) put(key string, p *running) {
	o.Lock()
	defer o.Unlock()
	o.waiting[key] = append(o.waiting[key], p)
}

// take returns nil if none is waiting.
func (o *pool) take(key string) (p *running) {
	o.Lock()
	defer o.Unlock()
	if last := len(o.waiting[key]) - 1; last >= 0 {
		p, o.waiting[key] = o.waiting[key][last], o.waiting[key][:last]
	}
	return p
}

// EndIdle ends every process that is waiting for its next game, with any that it started.
func EndIdle() {
	idle.Lock()
	defer idle.Unlock()
	for _, processes := range idle.waiting {
		for _, p := range processes {
			p.process.end()
		}
	}
	clear(idle.waiting)
}
