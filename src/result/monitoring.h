/* The result of the command monitor. */
#ifndef ODDS_RESULT_MONITORING_H
#define ODDS_RESULT_MONITORING_H

#include "monitor/monitor.h"
#include "result/commands.h"

odds_status result_of_monitoring(Job *job, const ResultSpec *spec, const Monitoring *monitoring,
                                 odds_result **result);

#endif
